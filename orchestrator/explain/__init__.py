"""Puts topics, debates and runs into words, which each surface then sets in its own way."""
