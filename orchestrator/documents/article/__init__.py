"""Reads an article that is to be graded."""
