"""Applies the rules to the topics of a ledger. The graph's nodes call this code, which knows no LangGraph."""
