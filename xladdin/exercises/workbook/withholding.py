"""What a handout leaves out: sheets, comments, working and whatever else may give an answer away."""

from collections.abc import Iterator
from functools import cached_property

from xladdin.exercises.workbook.conclusions import names_a_solution
from xladdin.exercises.workbook.giveaways import Giveaways
from xladdin.exercises.workbook.labels import Captions
from xladdin.exercises.workbook.plan import Place, Plan, Use
from xladdin.exercises.workbook.quoting import Answers
from xladdin.exercises.workbook.rectangles import areas_of, where
from xladdin.exercises.workbook.runs import Run
from xladdin.exercises.workbook.solved import Solved
from xladdin.phrases import some_of
from xladdin.spreadsheet.formulas import names_in, tokens
from xladdin.spreadsheet.grid import Area, Cell
from xladdin.spreadsheet.package.markup import descendants
from xladdin.spreadsheet.package.sheet_references import names_sheet
from xladdin.spreadsheet.text import fold

_FEWEST_SHARED = 5
"""Cells, for one sheet to be a copy of another."""


def whole_sheet(name: str) -> Area:
    """Stands for a sheet in a Place. It is large, so that deleting some rows does not delete it."""
    return Area(name, 1, 1, 1000, 100)


class Withholding:
    """A plan's own decisions count. Any place that it does not list gets the safe one."""

    def __init__(self, solved: Solved, plan: Plan, captions: Captions) -> None:
        self._solved, self._plan, self._handout = solved, plan, solved.handout
        self._asked = [question.area for question in plan.questions if question.use == "ask" and not question.chart]
        self.asked_runs = solved.upstream(run for area in self._asked for run in solved.runs_in(area))
        """All that the answers are computed from."""
        self.answers = Answers(solved, self._asked, captions)
        self._uses = _uses(plan)
        self.places = list(plan.places)
        self._add(self._sheet_places())
        removed = {place.area.sheet for place in self.places if place.what == "sheet" and not place.keep}
        self.sheets = set(self._handout.sheets) - removed
        """Those that the handout has."""
        self._add(self._comment_places())
        skipped = {*self._uses, *(cell for entry in plan.inputs for cell in entry.area.cells())}
        self._add(iter(Giveaways(solved, self.answers, skipped, captions, self.sheets).places()))
        self.keeps_comments = any(place.keep for place in self.places if place.what == "comments")

    def _add(self, found: Iterator[Place]) -> None:
        self.places += [new for new in found if not any(_is_same_place(new, old) for old in self._plan.places)]

    @cached_property
    def _given_runs(self) -> set[Run]:
        """The formulas that students see, and all that those are computed from."""
        seen = [run for run in self._solved.runs if run.area.sheet not in self._handout.hidden]
        return self._solved.upstream(run for run in seen if self._use(run, run.area.first) == "give")

    def _use(self, run: Run, cell: Cell) -> str:
        return self._uses.get(cell) or ("give" if run.in_blank else "")

    def is_needed(self, sheet: str) -> bool:
        """Whether it has data for the answers, or anything that the rest of the handout refers to."""
        solved = self._solved
        data = [*self._data, *(run.area.first for run in self.asked_runs if run.random)]
        if any(cell.sheet == sheet for cell in data):
            return True
        uncomputed = [run for run in self.asked_runs if run in solved.doubts]
        others = [run for run in [*self._given_runs, *uncomputed] if run.area.sheet != sheet]
        if any(area.sheet == sheet for run in others for area in solved.reads.get(run, ())):
            return True
        return any(
            self._mentions(formula, sheet) for formula in [*(run.formula for run in others), *self._rules(sheet)]
        )

    @cached_property
    def _data(self) -> set[Cell]:
        return self._solved.cells_read(self.asked_runs, self._solved.constants)

    def _mentions(self, formula: str, sheet: str) -> bool:
        names = [*names_in(formula), *(token.partition("[")[0].casefold() for token in tokens(formula) if "[" in token)]
        return any(
            names_sheet(text, sheet) for text in [formula, *(self._handout.names.get(name, "") for name in names)]
        )

    def _rules(self, but: str) -> Iterator[str]:
        """The formulas of the drop-downs, conditional formats and charts on the other visible sheets."""
        parts = self._handout.package.parts
        for sheet, part in self._handout.package.sheet_parts().items():
            if sheet != but and sheet not in self._handout.hidden:
                roots = descendants(parts.xml(part), "dataValidation", "cfRule")
                for drawing in parts.targets(part, "drawing"):
                    roots += map(parts.xml, parts.targets(drawing, "chart", "chartEx"))
                yield from (rule.text or "" for root in roots for rule in descendants(root, "f", "formula", "formula1"))

    def _sheet_places(self) -> Iterator[Place]:
        for sheet in self._handout.sheets:
            note = "A hidden sheet." if sheet in self._handout.hidden else self._suspicion(sheet)
            if not note:
                continue
            if any(area.sheet == sheet for area in self._asked):
                note += " Students answer on this sheet, so the handout has it with its answers cleared."
            elif self.is_needed(sheet):
                note += " Other sheets need it, and students can open it."
            else:
                yield Place(what="sheet", area=whole_sheet(sheet), keep=False, note=f"{note} Nothing needs it.")
                continue
            yield Place(what="sheet", area=whole_sheet(sheet), keep=True, note=note)

    def _suspicion(self, sheet: str) -> str:
        if self._solved.blank or len(self._handout.sheets) == 1:
            return ""
        answered = {area.sheet for area in self._asked}
        for other in self._handout.sheets:
            if fold(other) in fold(sheet) and self._completes(sheet, other):
                return f'A finished copy of the sheet "{other}".'
            if sheet not in answered and other in answered and self._completes(other, sheet):
                return f'An unsolved copy of the sheet "{other}". Answers that students put here would not be marked.'
        return "Its name suggests a solution." if names_a_solution(sheet) else ""

    def _completes(self, fuller: str, other: str) -> bool:
        """Whether one sheet has nearly all that another has, and more."""
        more, fewer = self._contents[fuller], self._contents[other]
        return len(more) > len(fewer) and len(more & fewer) >= max(_FEWEST_SHARED, 0.9 * len(fewer))

    @cached_property
    def _contents(self) -> dict[str, set[tuple[object, ...]]]:
        contents: dict[str, set[tuple[object, ...]]] = {sheet: set() for sheet in self._handout.sheets}
        for (sheet, row, column), entry in self._handout.cells.items():
            contents[sheet].add((row, column, entry.value if entry.is_typed else entry.formula))
        return contents

    def _comment_places(self) -> Iterator[Place]:
        if cells := self._handout.comments:
            note = f"The comments in {some_of([where(cell.area) for cell in cells])}."
            yield Place(what="comments", area=whole_sheet(cells[0].sheet), keep=False, note=note)

    @cached_property
    def private_cells(self) -> set[Cell]:
        """The cells other than the answers that the handout leaves empty."""
        removed = [place.area for place in self.places if place.what == "cells" and not place.keep]
        removed += [entry.area for entry in self._plan.inputs if entry.vary == "omit"]
        cells = {*(cell for area in removed for cell in area.cells()), *self._dropped()}
        return {cell for cell in cells if cell.sheet in self.sheets and self._uses.get(cell) != "ask"}

    def _dropped(self) -> Iterator[Cell]:
        if not self._solved.blank:
            yield from (cell for cell, use in self._uses.items() if use == "drop")
        for run in self._solved.runs:
            unlisted_use = "give" if self._stays_hidden(run) else "drop"
            yield from (cell for cell in run.area.cells() if (self._use(run, cell) or unlisted_use) == "drop")

    def _stays_hidden(self, run: Run) -> bool:
        """A hidden sheet keeps the formulas that the handout needs, or all if the instructor chose to keep it."""
        sheet = run.area.sheet
        if self._solved.blank or sheet not in self._handout.hidden or sheet not in self.sheets:
            return False
        return run in self._given_runs or not self.is_needed(sheet)

    @property
    def private_areas(self) -> list[Area]:
        return areas_of(self.private_cells)

    def unlisted_runs(self) -> list[Run]:
        """Formulas that students would see, and that the plan says nothing of."""
        seen = self.sheets - self._handout.hidden
        runs = (run for run in self._solved.runs if run.area.sheet in seen and not run.in_blank)
        return [run for run in runs if not all(cell in self._uses for cell in run.area.cells())]


def _uses(plan: Plan) -> dict[Cell, Use]:
    return {cell: question.use for question in plan.questions if not question.chart for cell in question.area.cells()}


def _is_same_place(one: Place, other: Place) -> bool:
    return one.what == other.what and (one.what == "comments" or one.area.overlaps(other.area))
