"""Keras layers. Each weight has the name and the shape that it has in a model file."""
