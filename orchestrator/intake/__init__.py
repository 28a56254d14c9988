"""Takes claims and settings into a ledger, before anything is decided."""
