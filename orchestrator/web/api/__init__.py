"""The JSON routes: one module for each resource, with its `router`."""
