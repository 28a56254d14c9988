"""Drafts a configuration from files of claims, for `debate init`."""
