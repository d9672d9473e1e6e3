"""The responders of Hupkes et al. 2018, and what they learn of disfluencies."""
