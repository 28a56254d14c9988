"""A person's acts on a ledger, and the queue of topics that need one. `acts` and `queue` are the ways in."""
