"""The rules of baccarat, with nothing about money or files."""
