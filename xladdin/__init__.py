"""Diagnostic-test and rater-agreement statistics for people who work in Excel."""

__version__ = "0.2.2"
