"""The graphs that other tools have made, with a claim for each edge."""
