"""What `journal serve` serves: REST, MCP over HTTP, and the dashboard."""
