"""Track records: which sources are right, learned from their answers alone. Most of it needs NumPy."""
