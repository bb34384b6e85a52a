"""The code that is copied into the extension and runs in LibreOffice's own Python.

That Python may be as old as 3.8 and has no packages, so only the standard library and UNO are imported here.
"""
