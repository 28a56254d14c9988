"""Applies the rules to the topics of a ledger. The graph's nodes call these functions, which know nothing of LangGraph."""
