"""Anchored grades for articles and other evidence, outside a debate."""
