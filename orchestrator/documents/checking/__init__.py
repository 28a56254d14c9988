"""Checks a marked proof or analysis, with the help of the ledger and the notation profile."""
