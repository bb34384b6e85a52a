"""An exercise is a solved workbook, with its inputs and its questions pointed out.

A TOML template and an instructor's own workbook both compile to this. Assignment folders store it, so a field's meaning
never changes, and a new field needs a default.
"""

from typing import Any, Literal

import msgspec

from xladdin.spreadsheet.grid import Area, Cell

Kind = Literal["count", "proportion", "number", "choice", "text", "date", "written"]
Values = dict[str, Any]
"""For each name of an input, step or question: one cell's value, or a tuple of a range's values, row by row."""


class Stored(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A record that an assignment folder keeps."""


class Labels(Stored, frozen=True, kw_only=True):
    """The texts that lead to a range's first cell in a file that has lost its defined names.

    `anchor` occurs once on the sheet. With `row` and `column`, the cell is where those two headings cross. Without
    them, it is `down` and `right` of the anchor.
    """

    anchor: str
    row: str = ""
    column: str = ""
    down: int = 0
    right: int = 0


class Input(Stored, frozen=True, kw_only=True):
    """Cells that the handout fills in. They hold numbers, text, TRUE, FALSE or nothing; a date is its serial number."""

    name: str
    label: str
    area: Area
    labels: Labels | None = None
    table: str = ""
    """The columns with one `table` are rows that belong together, which a student may sort."""
    row_numbers: Area | None = None
    """A column beside the table that numbers its rows from 1, and is no input."""
    fixed: bool = False
    """Everyone has the same values, and the other values of a probe may not fit together."""


class Step(Stored, frozen=True, kw_only=True):
    """A formula of the master that is not asked for. Students may round it, and must not type its result."""

    id: str
    area: Area
    label: str = ""
    """Worked solutions show the steps that have one."""
    solution: str = ""


class Mistake(Stored, frozen=True, kw_only=True):
    """A known wrong formula. The master computes it in `area`, which has its question's shape."""

    area: Area
    feedback: str
    share: float = 0
    """The share of the question's marks that it still earns."""
    formula: str = ""
    """As the instructor wrote it, for messages."""


class Question(Stored, frozen=True, kw_only=True):
    """A cell or a range that the student fills in. It has the same place in the master and in the handout."""

    id: str
    prompt: str
    area: Area
    labels: Labels | None = None
    part: str = ""
    kind: Kind = "number"
    """A `choice` may be typed; `text` (TRUE and FALSE too) needs a formula; `written` is marked by hand."""
    choices: tuple[str, ...] = ()
    points: float = 1
    typed_share: float = 0.5
    tolerance: float | None = None
    relative_tolerance: float | None = None
    decimals: int | None = None
    """How many decimals of the value the issued cell shows: 3 for 0.0%, None for the General format."""
    forbid: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    solution: str = ""
    """The formula over names, for worked solutions. Without it they show the master's own formula."""
    chart: bool = False
    """A written question that asks for a chart, so an empty cell does not mean an empty answer."""
    date_1904: bool = False
    """It is a date, in a workbook that counts its days from 1904."""
    scale: float = 0
    """The usual size of its values, which the grader fills in: a z-score near 0 is not a small answer."""


class Hint(Stored, frozen=True, kw_only=True):
    """A text that the handout has in an empty cell of the master, and the height that its row needs."""

    cell: Cell
    text: str
    height: float


class Exercise(Stored, frozen=True, kw_only=True):
    name: str
    """The stem of its file's name."""
    title: str
    summary: str = ""
    master: bytes
    """The solved workbook. It has no random formulas: those cells are inputs."""
    blank: bytes | None = None
    """The instructor's version for students, with the master's sheet names and addresses."""
    inputs: tuple[Input, ...] = ()
    steps: tuple[Step, ...] = ()
    questions: tuple[Question, ...]

    hints: tuple[Hint, ...] = ()
    """They state the marks, so that correcting those leaves the master and the answer key as they are."""
    private_sheets: tuple[str, ...] = ()
    """Sheets that stay out of the handout."""
    private_areas: tuple[Area, ...] = ()
    """Cells other than the answers that the handout leaves empty."""
    keep_comments: bool = False
    example_sheet: str = ""
    """A worked example, whose data is never taken for the student's."""
    id_cell: Cell | None = None
    """Where the student's id goes, with the name and the token under it. Without one, the handout adds a sheet."""

    notes: tuple[str, ...] = ()
    """What the instructor should know before handing it out, such as which questions are marked by hand."""

    source: Literal["toml", "workbook"]
    recipe: bytes
    """How the inputs vary, as JSON that only the source reads. See `sources.data_source`."""

    @property
    def areas(self) -> dict[str, Area]:
        """Where each input, step and question is. They share one set of names."""
        areas = {entry.name: entry.area for entry in self.inputs}
        areas |= {step.id: step.area for step in self.steps}
        return areas | {question.id: question.area for question in self.questions}
