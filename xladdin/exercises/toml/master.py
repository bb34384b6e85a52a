"""Building the solved workbook of a template."""

from collections.abc import Mapping

from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.exercises.names import ID_LABEL, TOKEN_LABEL
from xladdin.exercises.toml import layout as page
from xladdin.exercises.toml.example import add_example
from xladdin.exercises.toml.formats import number_formats
from xladdin.exercises.toml.layout import WIDTHS
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.pages import draw_chart, draw_frame, draw_heading, new_page, write_formula
from xladdin.exercises.toml.schema import Given
from xladdin.spreadsheet.grid import Area, Cell, letters
from xladdin.spreadsheet.styles import Heading, add_drop_down, add_listing, new_sheet, new_workbook, put, to_bytes

_WRITING_HEIGHT, _NOTE_HEIGHT = 64, 26
_WIDEST_COLUMN = 28


class MasterBuilder:
    """Draws an exercise whose cells have been placed. `sample` has the values that its inputs start with."""

    def __init__(self, model: Model, exercise: Exercise, sample: Values) -> None:
        self._model, self._template, self._exercise, self._sample = model, model.template, exercise, sample
        self._places = exercise.areas
        self._questions = {question.id: question for question in exercise.questions}
        self._formats = number_formats(model.template, exercise)
        self._workbook = new_workbook()

    def build(self) -> bytes:
        self._add_exercise()
        if self._template.shown_columns:
            self._add_data()
        if self._template.example:
            add_example(self._workbook, self._model, self._formats)
        if self._exercise.private_sheets:
            self._add_workings()
        for question in self._template.questions:
            if question.formula:
                self._write(self._places[question.id], question.formula)
        if self._template.portable_functions:
            from xladdin.addin.portable import named_lambdas

            for name, text in named_lambdas().items():
                self._workbook.defined_names[name] = DefinedName(name, attr_text=text)
        return to_bytes(self._workbook)

    def _write(self, area: Area, formula: str) -> None:
        write_formula(self._workbook[area.sheet], area, formula, self._places, filled_down=area.height > 1)

    def _add_exercise(self) -> None:
        sheet = new_page(self._workbook, page.EXERCISE_SHEET, self._template.title, self._template.summary)
        sheet.freeze_panes = "A2"
        for row, label in enumerate((ID_LABEL, "Name", TOKEN_LABEL), page.ID_CELL.row):
            put(sheet, row, 1, label, "caption")
            put(sheet, row, 2, None, "label", "@", span=len(WIDTHS) - 1)
        self._draw_instructions(sheet)
        layout = page.exercise_layout(self._model)
        for block in layout.blocks:
            self._draw_block(sheet, block, layout.cells)
        draw_frame(sheet, layout, page.ANSWER_HEADER, self._formats)

    def _draw_instructions(self, sheet: Worksheet) -> None:
        draw_heading(sheet, page.INSTRUCTIONS_ROW, "What to do")
        number = 0
        lines = (*self._template.instructions, *page.COMMON_INSTRUCTIONS)
        for row, line in enumerate(lines, page.INSTRUCTIONS_ROW + 1):
            if line:
                number += 1
                put(sheet, row, 1, f"{number}.  {line}", "text", span=len(WIDTHS))
            else:
                sheet.row_dimensions[row].height = 1

    def _draw_block(self, sheet: Worksheet, block: page.Block, cells: Mapping[str, Cell]) -> None:
        for item in block.items:
            cell = cells[item.id]
            if isinstance(item, Given):
                value = self._sample[item.id]
                put(sheet, cell.row, cell.column, value if isinstance(value, float | str) else 0, "value")
                sheet[cell.address].number_format = self._formats[item.id]
            else:
                self._draw_answer(sheet, cell, self._questions[item.id], with_note=not block.table)
        if block.table and block.items[0].id in self._questions:
            put(sheet, block.row_under_table, 1, None, "hint", span=len(WIDTHS))
            sheet.row_dimensions[block.row_under_table].height = _NOTE_HEIGHT
        if block.table and block.table.chart:
            draw_chart(sheet, block, block.table, block.table.chart)

    def _draw_answer(self, sheet: Worksheet, cell: Cell, question: Question, *, with_note: bool) -> None:
        span = page.answer_span(question.kind)
        if question.kind == "written":
            put(sheet, cell.row, cell.column, self._model.questions[question.id].answer, "writing", span=span)
            sheet.row_dimensions[cell.row].height = _WRITING_HEIGHT
        elif question.area != cell.area:
            put(sheet, cell.row, cell.column, f"{page.DATA_SHEET}, column {letters(question.area.left)}", "total")
        else:
            put(sheet, cell.row, cell.column, None, "input", self._formats[question.id])
        if question.choices:
            add_drop_down(sheet, cell.address, '"{}"'.format(",".join(question.choices)))
        if with_note:
            rest = len(WIDTHS) - 1 - span
            put(sheet, cell.row, cell.column + span, None, "hint", span=rest)

    def _add_data(self) -> None:
        template = self._template
        titles = [(column.name, column.label, "value") for column in template.shown_columns]
        titles += [(question.id, question.heading, "input") for question in template.column_questions]
        headings = [Heading(template.row_label, len(template.row_label) + 7, "total")]
        for name, title, style in titles:
            headings.append(Heading(title, min(_WIDEST_COLUMN, max(17, len(title) + 7)), style, self._formats[name]))
        columns = [self._sample[column.name] for column in template.shown_columns]
        answers = [None] * len(template.column_questions)
        rows = ([number, *row, *answers] for number, row in enumerate(zip(*columns, strict=True), 1))
        add_listing(self._workbook, page.DATA_SHEET, headings, rows)

    def _add_workings(self) -> None:
        """The steps and the known mistakes. One value has its label to the left, and a column has it above."""
        sheet = new_sheet(self._workbook, page.WORKINGS_SHEET, WIDTHS)
        put(sheet, 1, 1, "Steps and known mistakes", "caption")
        put(sheet, 1, 2, "Value", "header")
        entries = [(step.area, step.label or step.solution[1:], step.solution) for step in self._exercise.steps]
        for question in self._exercise.questions:
            entries += [(m.area, f"Mistake in {question.id}: {m.formula}", m.formula) for m in question.mistakes]
        for area, label, formula in entries:
            if area.height > 1:
                sheet.column_dimensions[letters(area.left)].width = _WIDEST_COLUMN
                put(sheet, 1, area.left, label, "header")
            else:
                put(sheet, area.top, 1, label, "label")
                put(sheet, area.top, area.left, None, "value")
            self._write(area, formula)
