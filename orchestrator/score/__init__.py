"""Scores, markers and grades, worked out from the evidence."""
