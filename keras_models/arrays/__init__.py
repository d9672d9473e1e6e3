"""Examples as arrays. Nothing here imports Keras, so that worker processes start quickly."""
