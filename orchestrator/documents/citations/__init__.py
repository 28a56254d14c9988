"""Reads citations, for the check and for grades."""
