"""The LangGraph that every surface drives. Start at `wiring`; each node is one file in `nodes/` or `debate/`."""
