"""The workspace, the HTTP API, the proxy and MCP. Each is a thin layer on the facade."""
