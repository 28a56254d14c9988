"""Numbers, with their units and rounding."""
