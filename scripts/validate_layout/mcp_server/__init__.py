"""The MCP server: a door through which a host's own model checks renders, and gives the looks."""
