"""Checks marked proofs and analyses, and grades articles."""
