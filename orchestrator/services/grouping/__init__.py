"""Single claims that arrive at the same time share one run of the graph, and so its commits."""
