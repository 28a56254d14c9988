"""Calls to language models: providers, retries, caps and the journal."""
