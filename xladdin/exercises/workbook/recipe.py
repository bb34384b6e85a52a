"""How the inputs of an instructor's workbook vary. Assignment folders store it, so a new field needs a default."""

from xladdin.exercises.exercise import Stored
from xladdin.spreadsheet.grid import Area

Span = tuple[float, float, float]
"""The lowest and highest value of a number, and its step."""


class DrawnTable(Stored, frozen=True, kw_only=True):
    """Inputs whose rows are drawn together, with replacement. Each is one column, or one row of a table on its side."""

    names: tuple[str, ...]
    blocks: tuple[int, ...]
    """How many rows each group has. A group is drawn from its own rows, and keeps its place."""
    in_order: bool = False
    """The drawn rows keep the order that they had."""


class Numbers(Stored, frozen=True, kw_only=True):
    name: str
    spans: tuple[Span | None, ...]
    """One for each cell of the input; None where the cell keeps its value."""


class RandomRun(Stored, frozen=True, kw_only=True):
    """Cells of the master that held copies of one random formula."""

    area: Area
    formula: str
    array: Area | None = None
    """What the first copy fills, if it is an array formula."""


class Recipe(Stored, frozen=True, kw_only=True):
    tables: tuple[DrawnTable, ...] = ()
    numbers: tuple[Numbers, ...] = ()
    random_runs: tuple[RandomRun, ...] = ()
    random_names: tuple[str, ...] = ()
    """The inputs that those formulas fill."""
