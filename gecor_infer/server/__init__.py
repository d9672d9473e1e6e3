"""The HTTP server behind `gecor serve`. docs/server.md describes it."""
