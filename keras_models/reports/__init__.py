"""Pages and pictures: the evaluation report, and why a model answered as it did."""
