"""Templates, drawn data, handouts and the answer key."""
