"""Which positions stand, which leads, and what became of each claim."""
