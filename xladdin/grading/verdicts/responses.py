"""What a student put in the answers' cells. The first stage fills these in, and the other two only read them."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.calculation.tracing import Trace
from xladdin.exercises.exercise import Question
from xladdin.grading.records import Verdict
from xladdin.grading.verdicts.typed_text import Form
from xladdin.spreadsheet.grid import Area, Cell, Value

Ruling = tuple[Verdict, str]
"""A verdict and its note."""


@dataclass(slots=True)
class Entry:
    """One cell of an answer."""

    question: Question
    place: int
    """Its place among the cells of the question's key."""
    cell: Cell
    formula: str
    expected: Value
    handed_in: Value
    """The value that the engine computes from the file as it came."""
    raw: Value
    """The same, once the data is as it was issued."""
    value: Value
    """What `raw` stands for, if it is text."""
    right: bool
    forms: tuple[Form, Form]
    workbook: LiveWorkbook

    @property
    def saved(self) -> Value:
        """The value in the file. It is read only when asked for, as few verdicts need it."""
        return self.workbook.saved(self.cell)


@dataclass(frozen=True, slots=True)
class Shape:
    """Which cells a run has, and what it reads."""

    places: tuple[int, ...]
    trace: Trace
    gaps: set[Area]
    """The parts of what it reads that are no input and no answer."""
    formulas: frozenset[Hashable]
    """Each formula behind it, with its cell. Empty if more than those and the cells that they name could matter."""


@dataclass(slots=True, eq=False)
class Run:
    """The cells of one answer that are judged together: one formula and its copies, or typed cells that are alike."""

    question: Question
    entries: list[Entry]
    shape: Shape
    right: bool
    sources: set["Run"] = field(default_factory=set)
    """The other runs that it is computed from directly."""
    typed_cells: dict[Cell, Value] = field(default_factory=dict)
    """The cells that it reads which are no input, no answer and no formula."""
    ruling: Ruling | None = None
    """The verdict, where it needs no probe."""

    @property
    def trace(self) -> Trace:
        return self.shape.trace

    @property
    def formula(self) -> str:
        return self.entries[0].formula

    @property
    def first_wrong(self) -> Entry:
        """The first cell whose value is not right, or else the first cell."""
        return next((entry for entry in self.entries if not entry.right), self.entries[0])


@dataclass(slots=True)
class Response:
    """The answer to one question."""

    question: Question
    area: Area
    entries: list[Entry]
    """In the key's order."""
    runs: list[Run]
