"""The server: the HTTP API, the pages for review, and who may use them."""
