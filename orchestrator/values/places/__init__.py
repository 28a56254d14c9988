"""Places: which are one, and which lie in which."""
