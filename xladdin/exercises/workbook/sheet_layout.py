"""The headings of the `xladdin` sheet. Instructors' files carry them, so they never change."""

from typing import Literal, NamedTuple, get_args

from xladdin.exercises.exercise import Kind
from xladdin.exercises.workbook.plan import Use, Vary, What

WIDTHS = (22, 23, 10, 38, 9, 12, 11, 11, 9, 40)
SETTINGS = {"title": "Title", "summary": "Instructions", "blank": "Blank version"}
CHART = "chart"
"""The sheet's word for a written question that asks for a chart."""
KEEP, REMOVE = "keep", "remove"


class Column(NamedTuple):
    field: str
    title: str
    kind: Literal["name", "text", "area", "formula", "number", "share", "word", "note"]
    words: tuple[str, ...] = ()
    span: int = 1


class Section(NamedTuple):
    field: str
    title: str
    explanation: str
    columns: tuple[Column, ...]


_CELLS = Column("area", "Cells", "area")
SECTIONS = (
    Section(
        "questions",
        "1. Questions",
        "Use: ask = students fill the cells in, for marks; give = the handout keeps your cells; drop = the handout "
        "leaves them empty, with no marks.\n"
        "Kind: a count must be exact; a proportion may be given as a percentage; a choice may be typed; you mark "
        "written answers and charts by hand.\n"
        "With no tolerance, an answer may be rounded to two decimals or as your cell shows it. A right value that "
        "is typed earns the typed share (50% if empty).",
        (
            Column("id", "Name", "name"),
            _CELLS,
            Column("use", "Use", "word", get_args(Use)),
            Column("prompt", "Question", "text"),
            Column("points", "Marks", "number"),
            Column("kind", "Kind", "word", (*get_args(Kind), CHART)),
            Column("tolerance", "Tolerance", "number"),
            Column("relative_tolerance", "Relative tolerance", "share"),
            Column("typed_share", "Typed share", "share"),
            Column("note", "Notes", "note"),
        ),
    ),
    Section(
        "mistakes",
        "2. Known mistakes",
        "Give a question's name, and a wrong formula as you would write it in the question's first cell, such as "
        "=STDEV.P(Data!B2:B31). A student who gets its result reads your feedback, and earns the share that you give. "
        "The cell shows the wrong result on your own data.",
        (
            Column("question", "Question", "name"),
            Column("formula", "Wrong formula", "formula"),
            Column("share", "Share of marks", "share"),
            Column("feedback", "Feedback", "text", span=7),
        ),
    ),
    Section(
        "inputs",
        "3. Inputs",
        "Varies: fixed = everyone has your values; rows = each student gets rows drawn from your table; numbers = each "
        "number is drawn from Lowest to Highest (within 25% of yours if those are empty); random = your RAND formula "
        "draws them; omit = the handout leaves the cells empty.",
        (
            Column("name", "Name", "name"),
            _CELLS,
            Column("vary", "Varies", "word", get_args(Vary)),
            Column("label", "Label", "text"),
            Column("low", "Lowest", "number"),
            Column("high", "Highest", "number"),
            Column("step", "Step", "number"),
            Column("note", "Notes", "note", span=3),
        ),
    ),
    Section(
        "places",
        "4. Places that may give an answer away",
        "Only you can judge these. Choose whether the handout keeps each one. Add a row for any other cells that "
        "students should not see. Your own file stays as it is.",
        (
            Column("what", "What", "word", get_args(What)),
            _CELLS,
            Column("keep", "Handout", "word", (KEEP, REMOVE)),
            Column("note", "Notes", "note", span=7),
        ),
    ),
)
