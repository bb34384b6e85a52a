"""The cell functions, one module for each family."""
