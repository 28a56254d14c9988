"""What a ledger has found of the graphs that were handed in: a patch for each, and a report on all."""
