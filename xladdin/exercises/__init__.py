"""What an exercise is, its two sources (a template or a workbook), and the handouts and key that come from it."""
