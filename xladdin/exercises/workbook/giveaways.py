"""The places in a handout that may give an answer away. The plain cases are left out of it unless they are kept."""

import re
from collections.abc import Collection, Iterator
from textwrap import shorten

from xladdin.exercises.workbook.conclusions import (
    is_instruction,
    is_sentence,
    may_conclude,
    states_a_conclusion,
    under_solution,
)
from xladdin.exercises.workbook.labels import Captions
from xladdin.exercises.workbook.plan import Place
from xladdin.exercises.workbook.quoting import Answers, Match
from xladdin.exercises.workbook.rectangles import areas_of
from xladdin.exercises.workbook.solved import Solved
from xladdin.phrases import some_of
from xladdin.spreadsheet.grid import Area, Cell, Value
from xladdin.spreadsheet.package.features import areas_read

_TOOL_OUTPUT = re.compile(r"SUMMARY OUTPUT|Anova: |[tz]-Test: |F-Test Two-Sample")
_LIST_OF_DATA = 8
"""In a longer column of numbers, a few can equal an answer by chance."""
_TOOL_GAP = 3
"""The Analysis ToolPak leaves up to this many empty rows between the tables of one output."""


class Giveaways:
    def __init__(
        self, solved: Solved, answers: Answers, skipped: Collection[Cell], captions: Captions, sheets: set[str]
    ) -> None:
        """`skipped` has the cells of inputs and questions, and `sheets` the sheets that the handout has."""
        self._solved, self._captions, self._sheets = solved, captions, sheets
        self._handout = handout = solved.handout
        self._read = solved.cells_read(solved.runs, solved.constants)
        self._answers = answers
        self._labels = {cell for area in answers.areas for cell in captions.cells(area)}
        self._skipped = skipped
        self._left = {
            cell: value
            for cell, value in handout.typed.items()
            if cell.sheet in sheets and cell not in skipped and cell not in self._read
        }

    def places(self) -> list[Place]:
        found = [*self._pivots(), *self._tool_outputs(), *self._numbers(), *self._prose(), *self._text_boxes()]
        found += [*self._read_results(), *self._solver_results()]
        return sorted(found, key=lambda place: (self._handout.sheets.index(place.area.sheet), place.area))

    def _take(self, area: Area) -> dict[Cell, Value]:
        return {cell: self._left.pop(cell) for cell in area.cells() if cell in self._left}

    def _pivots(self) -> Iterator[Place]:
        for area in self._handout.pivots:
            if area.sheet in self._sheets:
                self._take(area)
                yield Place(what="cells", area=area, keep=True, note="A PivotTable.")

    def _tool_outputs(self) -> Iterator[Place]:
        for cell, value in list(self._left.items()):
            if cell in self._left and (area := self._tool_output(cell, value)):
                in_use = any(cell in self._skipped or cell in self._read for cell in area.cells())
                shown = [self._answers.in_number(number) for number in self._take(area).values()]
                answer = next((match for match in shown if match and match.sure), None)
                note = "Results pasted by the Analysis ToolPak" + (
                    f", with the answer in {answer.at}." if answer else "."
                )
                yield Place(what="cells", area=area, keep=in_use or not answer, note=note)

    def _tool_output(self, cell: Cell, value: Value) -> Area | None:
        typed = self._handout.typed
        if value == "Mean" and typed.get(cell.moved(down=6)) == "Kurtosis" and cell.moved(right=1) in typed:
            return cell.area._replace(bottom=cell.row + 12, right=cell.column + 1)
        if not (isinstance(value, str) and _TOOL_OUTPUT.match(value)):
            return None
        area, row = cell.area, cell
        while (row := row.moved(down=1)).row <= area.bottom + _TOOL_GAP + 1:
            line = next(width for width in range(1, 100) if row.moved(right=width) not in typed)
            if row.moved(right=1) in self._handout.cells and line == 1:
                break  # The instructor's own formulas begin.
            if line > 1:
                area = area._replace(bottom=row.row, right=max(area.right, cell.column + line - 1))
            elif row in typed and not is_sentence(typed[row]):
                area = area._replace(bottom=row.row)
        return area

    def _numbers(self) -> Iterator[Place]:
        for area in areas_of(cell for cell, value in self._left.items() if isinstance(value, float)):
            found = {cell: match for cell in area.cells() if (match := self._answers.in_cell(cell, self._left[cell]))}
            if len(found) > area.size / 2:
                yield _copy(area, found)
            elif found and area.height < _LIST_OF_DATA:
                yield from (_copy(part, found) for part in areas_of(found))
            elif self._may_be_a_result(area):
                note = f'Typed, and no formula reads it. It may be a result: "{self._captions.of(area)}".'
                yield Place(what="cells", area=area, keep=True, note=note)

    def _may_be_a_result(self, area: Area) -> bool:
        fractions = any(isinstance(value := self._left[cell], float) and value % 1 for cell in area.cells())
        return not self._solved.blank and fractions and area.size < _LIST_OF_DATA and bool(self._captions.of(area))

    def _read_results(self) -> Iterator[Place]:
        """A result that is typed in for later formulas has to stay."""
        for area in areas_of(cell for cell in self._read if cell in self._handout.typed and cell.sheet in self._sheets):
            match = self._answers.in_number(self._handout.typed[area.first], computed_only=True)
            if area.size == 1 and match and match.sure:
                note = f"The answer in {match.at}, typed in for another formula. Refer to that cell instead."
                yield Place(what="cells", area=area, keep=True, note=note)

    def _solver_results(self) -> Iterator[Place]:
        """The Solver add-in keeps the addresses of the cells that it changes under a name."""
        names = [name for name in self._handout.package.names() if name.name == "solver_adj"]
        for area in (area for name in names for area in areas_read(name.formula, name.sheet)):
            if area.sheet in self._sheets and self._handout.typed.get(area.first):
                note = "Solver found these values. Type starting values over them, or students see the best ones."
                yield Place(what="cells", area=area, keep=True, note=note)

    def _prose(self) -> Iterator[Place]:
        texts = {cell: value for cell, value in self._left.items() if isinstance(value, str)}
        solutions = set() if self._solved.blank else under_solution(texts) - self._labels
        for cell, text in texts.items():
            if verdict := self._judge(text, is_solution=cell in solutions, is_label=cell in self._labels):
                yield Place(what="cells", area=cell.area, keep=verdict[0], note=f"{verdict[1]}: {_start_of(text)}")

    def _judge(self, text: str, *, is_solution: bool = False, is_label: bool = False) -> tuple[bool, str] | None:
        """Whether to keep a text that looks suspect, and why it does. What a blank says was written for students."""
        is_solution = is_solution or states_a_conclusion(text)
        if match := self._answers.in_text(text):
            return not (match.sure or is_solution or may_conclude(text)), f"Quotes the answer in {match.at}"
        if not self._solved.blank and (at := self._answers.formula_in(text)):
            return is_instruction(text), f"Shows the formula of {at}"
        if self._solved.blank or is_label:
            return None
        if is_solution:
            return False, "Reads like a part of the solution"
        return (True, "May state a conclusion") if may_conclude(text) else None

    def _text_boxes(self) -> Iterator[Place]:
        for drawn in self._handout.drawn:
            if not drawn.is_chart and drawn.area.sheet in self._sheets:
                unjudged = (True, "Says") if is_sentence(drawn.text) and not self._solved.blank else None
                if verdict := self._judge(drawn.text) or unjudged:
                    note = f"{verdict[1]}: {_start_of(drawn.text)}"
                    yield Place(what="text box", area=drawn.area.first.area, keep=verdict[0], note=note)


def _copy(area: Area, matches: dict[Cell, Match]) -> Place:
    own = [matches[cell] for cell in area.cells() if cell in matches]
    note = f"A typed copy of the answer in {some_of(list(dict.fromkeys(match.at for match in own)))}."
    return Place(what="cells", area=area, keep=not any(match.sure for match in own), note=note)


def _start_of(text: str) -> str:
    return f'"{shorten(text, 72, placeholder="…")}"'
