"""What a passage says of the claim that cites it."""
