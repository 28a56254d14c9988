"""Gathers from a ledger what the page of a topic, a claim or a debate shows. Nothing here writes."""
