"""The page and the HTTP API. Only `server` and `guards` know of HTTP."""
