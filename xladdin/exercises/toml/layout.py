"""Where everything stands on a page, and the labels by which the grader finds it again.

The first assignment folders did not store these positions, so a template always gets the same ones.
"""

from dataclasses import dataclass

from xladdin.exercises.exercise import Labels
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.schema import Given, Question, Step, Table, Template
from xladdin.spreadsheet.grid import Area, Cell

EXERCISE_SHEET, DATA_SHEET, EXAMPLE_SHEET, WORKINGS_SHEET = "Exercise", "Data", "Example", "Workings"
ANSWER_HEADER, GIVEN_HEADER = "Your answer", "Value"
ID_CELL = Cell(EXERCISE_SHEET, 3, 2)
INSTRUCTIONS_ROW = ID_CELL.row + 4
COMMON_INSTRUCTIONS = (
    "Put a formula in each yellow cell: a typed number earns less. Never round to fewer than two significant digits.",
    "You may add helper cells and sheets. Leave your id and your data as they are, and hand in this file as .xlsx.",
)
CHART_ROWS = 17
WIDTHS = (58, 17, 17, 17, 17)

Item = Given | Step | Question


@dataclass(frozen=True, slots=True)
class Block:
    """A header row and what stands under it: a table, or a run of single items."""

    row: int
    items: list[Item]
    table: Table | None = None

    @property
    def row_under_table(self) -> int:
        assert self.table
        return self.row + len(self.table.rows) + self.table.totals + 1


def answer_span(kind: str) -> int:
    """How many columns the cell of an answer takes. Its hint has the rest of the row."""
    return len(WIDTHS) - 2 if kind == "written" else 1


def label_of(item: Item) -> str:
    return item.prompt if isinstance(item, Question) else item.label


class Layout:
    """The parts of a template, from the row `top` down. A worked page also shows the steps, and no chart."""

    def __init__(self, model: Model, sheet: str, top: int, *, worked: bool = False) -> None:
        self.headings: dict[int, str] = {}
        self.blocks: list[Block] = []
        self.cells: dict[str, Cell] = {}
        self.labels: dict[str, Labels] = {}
        self._sheet, self._worked = sheet, worked
        tables = {name: table for table in model.template.tables for row in table.cells for name in row}
        self.bottom = top - 1
        for title, items in _parts(model, worked).items():
            if title:
                self.bottom += 2
                self.headings[self.bottom] = title
            for item in items:
                if item.id in tables and item.id not in self.cells:
                    self._add_table(tables[item.id], model)
                elif item.id not in self.cells:
                    self._add_single(item)

    def _add_single(self, item: Item) -> None:
        last = self.blocks[-1] if self.blocks else None
        given = isinstance(item, Given)
        if not last or last.table or self.bottom in self.headings or isinstance(last.items[0], Given) != given:
            self.bottom += 2
            self.blocks.append(Block(self.bottom, []))
        self.bottom += 1
        self.blocks[-1].items.append(item)
        self.cells[item.id] = Cell(self._sheet, self.bottom, 2)
        header = GIVEN_HEADER if given else ANSWER_HEADER
        self.labels[item.id] = Labels(anchor=label_of(item), row=label_of(item), column=header)

    def _add_table(self, table: Table, model: Model) -> None:
        entries: dict[str, Item] = {**model.questions, **{given.id: given for given in model.template.givens}}
        self.bottom += 2
        self.blocks.append(Block(self.bottom, [entries[name] for row in table.cells for name in row], table))
        for label, row in zip(table.rows, table.cells, strict=True):
            self.bottom += 1
            for column, (header, name) in enumerate(zip(table.columns, row, strict=True), 2):
                self.cells[name] = Cell(self._sheet, self.bottom, column)
                self.labels[name] = Labels(anchor=table.title, row=label, column=header)
        self.bottom += table.totals
        if self._worked:
            self.bottom += isinstance(self.blocks[-1].items[0], Question)
        elif table.chart:
            self.bottom += CHART_ROWS


def exercise_layout(model: Model) -> Layout:
    lines = len(model.template.instructions) + len(COMMON_INSTRUCTIONS)
    return Layout(model, EXERCISE_SHEET, INSTRUCTIONS_ROW + 1 + lines)


def data_areas(template: Template) -> dict[str, Area]:
    """The columns of the Data sheet after the row numbers: the data, then those that the student fills in."""
    names = [column.name for column in template.shown_columns]
    names += [question.id for question in template.column_questions]
    return {name: data_column(template, place) for place, name in enumerate(names, 2)}


def data_column(template: Template, place: int, sheet: str = DATA_SHEET) -> Area:
    return Area(sheet, 2, place, template.shown_rows + 1, place)


def _parts(model: Model, with_steps: bool) -> dict[str, list[Item]]:
    """An entry with no part of its own stays in the part of the one before it."""
    template = model.template
    asked: dict[str, list[Item]] = {}
    steps = {step.id: step for step in template.steps} if with_steps else {}
    title = ""
    for question in template.questions:
        title = question.part or title
        needed = model.ancestors(question.formula or "")
        before = [steps.pop(name) for name in model.formulas if name in needed and name in steps]
        asked.setdefault(title, []).extend([*before, question])
    stated: dict[str, list[Item]] = {}
    title = next(iter(asked))
    for given in template.givens:
        title = given.part or title
        stated.setdefault(title, []).append(given)
    titles = [*(title for title in stated if title not in asked), *asked]
    return {title: stated.get(title, []) + asked.get(title, []) for title in titles}
