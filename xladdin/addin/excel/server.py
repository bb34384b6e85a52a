"""The function that xlwings serves to the add-in's VBA."""

import xlwings

from xladdin.udfs import FUNCTIONS


# Without these options xlwings flattens a column, and turns an error into a blank, which would be dropped as missing.
@xlwings.func
@xlwings.arg("arguments", ndim=2, err_to_str=True)
def answer(name, *arguments):  # type: ignore[no-untyped-def]  # xlwings would take a type hint for a converter.
    """Call the cell function of this name."""
    return FUNCTIONS[name].call(*arguments)
