"""The MCP server for AI assistants. Only this package knows the SDK."""
