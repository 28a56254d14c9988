"""Which claims say the same thing, and how the rest bear on each other."""
