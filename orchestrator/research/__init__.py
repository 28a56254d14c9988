"""What the experts find out before a debate: in the library, and in the rest of the ledger."""
