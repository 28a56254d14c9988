"""What an agent can call, defined once and offered through LangChain and MCP."""
