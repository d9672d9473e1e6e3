"""From examples to a calibrated model file."""
