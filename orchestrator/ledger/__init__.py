"""The ledger: a hash-chained log of events, and the views built from it."""
