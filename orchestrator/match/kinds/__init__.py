"""One reader for each kind of value, and what they share."""
