"""One reader for each format. Each raises ValueError, with the cause, for a file that it cannot read."""
