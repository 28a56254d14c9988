"""Guesses settings from files of claims, for `debate init` and for the upload pages."""
