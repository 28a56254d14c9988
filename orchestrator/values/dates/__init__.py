"""Dates, as spans of days."""
