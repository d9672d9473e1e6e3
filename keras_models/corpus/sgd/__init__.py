"""Rules that label Schema-Guided Dialogue (Rastogi et al. 2020) from its slot spans."""
