"""The GECOR paper's rewriters on CamRest676: table 3."""
