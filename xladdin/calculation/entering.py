"""Entering a file's formula into the engine again, so that it fills the cells that it would in Excel."""

from xladdin.spreadsheet.engine import Book
from xladdin.spreadsheet.grid import Area, Cell


def enter_formula(book: Book, cell: Cell, formula: str, array: Area | None, spills: bool) -> None:
    """A formula that `spills` takes the room that its result needs. Any other `array` keeps its size."""
    if spills:
        book.set_formulas({cell: formula}, spilling=True)
    elif array is None:
        book.set_formula(cell, formula)
    elif array.size == 1:
        book.set_formula(cell, f"=INDEX(({formula[1:]}),1,1)", array)
    else:
        # The engine takes an array's size as a promise. Excel cuts the result, repeats one row or column, or pads it.
        rows = f"SEQUENCE({array.height},1,1,--(ROWS(_xlpm.all)>1))"
        columns = f"SEQUENCE(1,{array.width},1,--(COLUMNS(_xlpm.all)>1))"
        padded = f"EXPAND(_xlpm.all,ROWS(_xlpm.all)+{array.height},COLUMNS(_xlpm.all)+{array.width})"
        book.set_formula(
            cell, f"=LET(_xlpm.all,{formula[1:]},CHOOSECOLS(CHOOSEROWS({padded},{rows}),{columns}))", array
        )
