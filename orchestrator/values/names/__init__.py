"""Personal names, and lists of them."""
