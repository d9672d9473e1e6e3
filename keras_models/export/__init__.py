"""From Keras to a model file, and back."""
