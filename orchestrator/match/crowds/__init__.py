"""Topics with so many positions that not every pair can be compared, nor every pair that is related be stored."""

CROWDED = 100  # positions. Up to this many, no limit applies, and NumPy is not loaded.
