from openxml_audit import OpenXmlValidator


def schema_faults(path, content):
    """All but what is said of every file that openpyxl writes: the order within a font, and its inline texts."""
    path.write_bytes(content)
    faults = OpenXmlValidator().validate(path).errors
    return [str(fault) for fault in faults if "/font" not in fault.path and "inline-string" not in str(fault)]
