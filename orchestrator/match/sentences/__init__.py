"""English sentences: their parts, how two of them relate, and what a passage says of one."""
