"""The page and the HTTP API. Only `server`, `routes` and `guards` know of HTTP."""
