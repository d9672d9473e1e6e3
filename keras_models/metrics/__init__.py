"""Scores for rewrites and dialogues."""
