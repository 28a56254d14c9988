"""Finds the topics that a name, a few words or a question is about."""
