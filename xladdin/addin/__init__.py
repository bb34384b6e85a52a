"""The cell functions in real cells: an Excel add-in, a LibreOffice extension and a workbook that needs neither."""
