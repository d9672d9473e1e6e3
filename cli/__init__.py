"""The `gecor` command."""
