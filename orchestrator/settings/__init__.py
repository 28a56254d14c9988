"""Loads the configuration, the rubrics and the experts."""
