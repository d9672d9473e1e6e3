"""Benchmarks, run from a checkout. docs/speed.md holds their results."""
