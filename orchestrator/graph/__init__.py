"""The LangGraph state graphs that every surface drives."""
