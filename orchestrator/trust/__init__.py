"""Track records: which sources are right, learned from their answers alone. All but `polls` needs NumPy."""
