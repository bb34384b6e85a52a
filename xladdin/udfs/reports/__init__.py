"""The reports: which measures each shows, and in what words."""
