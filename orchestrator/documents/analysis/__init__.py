"""Reads a proof or analysis with marked steps, in Markdown or plain text."""
