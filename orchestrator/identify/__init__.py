"""Tells when two names, or two citations, are one thing."""
