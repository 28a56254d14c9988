"""The rules of a debate. Who speaks is up to the panel, and the loop is in the graph."""
