"""Dates, times, numbers, names and identifiers: reading one value, and comparing two. `kinds` is the way in."""
