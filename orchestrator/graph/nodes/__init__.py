"""One file for each node of the graph, with a function of the same name."""
