"""The hints beside the answers, and what a handout leaves unsaid when it has no example."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from xladdin.exercises.exercise import Hint, Question
from xladdin.exercises.precision import marks_and_precision
from xladdin.exercises.toml.layout import EXERCISE_SHEET, WIDTHS, Layout, answer_span
from xladdin.exercises.toml.schema import Table, Template
from xladdin.spreadsheet.grid import Cell
from xladdin.spreadsheet.looks import height_for

_MENTIONS_EXAMPLE = re.compile(r"\b(?:example\W? (?:sheet|tab)|sheet \W?example|(?:worked|the) example)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+")


def hints(layout: Layout, questions: Mapping[str, Question]) -> Iterator[Hint]:
    """The marks and the precision: beside each single answer, and under each table of answers."""
    for block in (block for block in layout.blocks if block.items[0].id in questions):
        if block.table:
            yield _hint(Cell(EXERCISE_SHEET, block.row_under_table, 1), _table_note(block.table, questions))
            continue
        for question in (questions[item.id] for item in block.items):
            cell = layout.cells[question.id].moved(right=answer_span(question.kind))
            yield _hint(cell, marks_and_precision(question))


def _hint(cell: Cell, text: str) -> Hint:
    return Hint(cell=cell, text=text, height=height_for(text, sum(WIDTHS[cell.column - 1 :])))


def _table_note(table: Table, questions: Mapping[str, Question]) -> str:
    """One note for all of a table's cells, or else one for each column, or for each cell."""
    rows = [[marks_and_precision(questions[name]) for name in row] for row in table.cells]
    if len({note for row in rows for note in row}) == 1:
        return f"Each cell: {rows[0][0]}."
    if all(row == rows[0] for row in rows):
        return " ".join(f"{header}, each cell: {note}." for header, note in zip(table.columns, rows[0], strict=True))
    return " ".join(
        f"{label}, {header}: {note}."
        for label, row in zip(table.rows, rows, strict=True)
        for header, note in zip(table.columns, row, strict=True)
    )


def without_example(template: Template) -> Template:
    """An instruction that only spoke of the example stays as an empty line, so that no cell moves."""
    questions = tuple(
        replace(question, mistakes=tuple(replace(m, feedback=_silent(m.feedback)) for m in question.mistakes))
        for question in template.questions
    )
    instructions = tuple(map(_silent, template.instructions))
    return replace(
        template, example={}, summary=_silent(template.summary), instructions=instructions, questions=questions
    )


def _silent(text: str) -> str:
    if not _MENTIONS_EXAMPLE.search(text):
        return text
    return " ".join(sentence for sentence in _SENTENCE_END.split(text) if not _MENTIONS_EXAMPLE.search(sentence))
