"""A person's acts on a ledger: rulings, corrections, withdrawals and overrides. `interventions` is the way in."""
