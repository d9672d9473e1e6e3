"""The agent's parts that need no network. Training uses them too, so that both see the same text."""
