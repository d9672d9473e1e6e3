"""The agent's parts that need no network. Training shares them, and so sees the same text."""
