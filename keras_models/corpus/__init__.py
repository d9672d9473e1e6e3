"""The general-purpose corpus that the bundled model is trained on."""
