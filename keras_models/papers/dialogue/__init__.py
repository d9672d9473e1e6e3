"""The GECOR paper's restaurant finders, the multi-task model and TSCP: table 4."""
