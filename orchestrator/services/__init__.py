"""What the surfaces share: an engine that runs the graph on a ledger, and the work around it."""
