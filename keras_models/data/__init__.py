"""Training data: readers, public sets and generators. Nothing here imports Keras."""
