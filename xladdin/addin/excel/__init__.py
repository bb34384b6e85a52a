"""The add-in for Excel on Windows, which reaches Python through xlwings."""
