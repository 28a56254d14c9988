"""One run shared among workers, through Temporal. It takes the `cluster` extra."""
