"""Training for GECOR. Keras is imported only by the modules that need it."""
