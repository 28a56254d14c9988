"""The formats in which entities are nodes, and positions are the edges between them."""
