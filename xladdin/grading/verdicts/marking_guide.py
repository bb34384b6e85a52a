"""What the grader works out once about an exercise: the probes, and how the master computes each question."""

from collections.abc import Sequence
from functools import cache, cached_property

from msgspec.structs import replace

from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.exercises.matching import cells_of, plain, states_tolerance, usual_size
from xladdin.exercises.sources import data_source
from xladdin.grading.verdicts.probe_data import choose_cases, solved_pool
from xladdin.grading.verdicts.responses import Entry
from xladdin.grading.verdicts.rounding import is_approximate
from xladdin.spreadsheet.formulas import tokens, unquoted
from xladdin.spreadsheet.grid import Cell
from xladdin.spreadsheet.references import numbers_in

_IN_ANY_METHOD = frozenset([0.0, 1.0, 2.0, 100.0])
_MOST_UNNAMED = 200
_FEW_PARAMETERS = 12
"""Up to so many fixed numbers are limits or rates that anyone may type. More are data."""


class MarkingGuide:
    def __init__(self, exercise: Exercise, seed: str) -> None:
        self.exercise, self._source, self._seed = exercise, data_source(exercise), seed
        self.solver = self._source.solver
        self.innocent_numbers = cache(self._innocent_numbers)
        self.known_texts = cache(self._known_texts)
        self.reads_whole_columns = cache(self._reads_whole_columns)

    @cached_property
    def _pool(self) -> list[Values]:
        return solved_pool(self._source, f"{self._seed}/probes")

    @cached_property
    def cases(self) -> list[Values]:
        return choose_cases(self.solver, self._pool)

    def questions_for(self, key: Values) -> list[Question]:
        """The questions, each with the `scale` of one student's answer where that differs from a cell's own size."""
        questions = []
        for question in self.exercise.questions:
            scale = usual_size(key[question.id], (case[question.id] for case in self._pool))
            questions.append(replace(question, scale=scale) if scale else question)
        return questions

    @cached_property
    def unchanging(self) -> set[float]:
        """The results that are the same on any data, such as degrees of freedom or a critical value."""
        names = [name for name, area in self.solver.areas.items() if area.size == 1]
        values = [{case[name] for case in self._pool} for name in names] if len(self._pool) > 1 else []
        return {abs(value) for found in values if len(found) == 1 for value in found if isinstance(value, float)}

    @cached_property
    def sheets(self) -> set[str]:
        return set(self.solver.work.book.used_areas())

    @cached_property
    def unnamed_formulas(self) -> list[Cell]:
        """The master's formulas that students see and that are no step and no question, such as a table's totals."""
        hidden = {*self.exercise.private_sheets, self.exercise.example_sheet}
        shown = {cell for cell in self.solver.work.computed if cell.sheet not in hidden}
        return sorted(shown.difference(*(area.cells() for area in self.solver.areas.values())))[:_MOST_UNNAMED]

    def reads_data(self, entries: Sequence[Entry]) -> bool:
        """Whether the master computes these cells of a question from any input. =COMBIN(52,5) reads none."""
        solver, question = self.solver, entries[0].question
        if solver.ancestors(question.id).isdisjoint(solver.inputs) or all(map(self._never_changes, entries)):
            return False
        cells = (question.area.cell_at(entry.place) for entry in entries)
        return any(cell in solver.work.computed and solver.work.reads(solver.work.anchor(cell)) for cell in cells)

    def _never_changes(self, entry: Entry) -> bool:
        values = (cells_of(case[entry.question.id])[entry.place] for case in self._pool)
        return isinstance(entry.expected, float) and len(self._pool) > 1 and all(v == entry.expected for v in values)

    def has_fixed_reference(self, question: Question) -> bool:
        """Whether the first and the last cell of a range read something in common, as with $B$1."""
        work = self.solver.work
        ends = [work.anchor(cell) for cell in (question.area.first, question.area.last) if cell in work.computed]
        return len(ends) == 2 and not set(work.reads(ends[0])).isdisjoint(work.reads(ends[1]))

    def is_approximate(self, question: Question) -> bool:
        """Whether the key itself rounds, or has a constant such as 1.96, or the instructor allows for other methods."""
        return states_tolerance(question) or any(map(is_approximate, self._formulas(question.id)))

    def has_same_formulas(self, entries: Sequence[Entry]) -> bool:
        """Whether the master has in these cells just what the student has."""
        area, master = entries[0].question.area, self.solver.work
        return all(master.formula(area.cell_at(entry.place)) == entry.formula for entry in entries)

    def is_loose(self, question_id: str) -> bool:
        """Whether probes change numbers behind this question that may then not fit together.

        Two right methods can differ on such data, so a probe can only show that a formula responds to it.
        """
        return not self.solver.ancestors(question_id).isdisjoint(self._changed_fixed_inputs)

    @cached_property
    def _changed_fixed_inputs(self) -> set[str]:
        fixed = [entry.name for entry in self.exercise.inputs if entry.fixed]
        return {name for name in fixed if len(self.cases) < 2 or len({case[name] for case in self.cases}) > 1}

    def _formulas(self, question_id: str) -> set[str]:
        """The master's formulas for a question, and for all that it is computed from."""
        solver = self.solver
        names = {question_id, *solver.ancestors(question_id)} & solver.traces.keys()
        return {solver.work.formula(cell) for name in names for cell in solver.traces[name].formulas}

    def _innocent_numbers(self, question_id: str) -> set[float]:
        """Numbers that are no sign of a typed result: the master's own, and those that no data changes."""
        numbers = {abs(number) for formula in self._formulas(question_id) for number in numbers_in(formula)}
        for entry in self.exercise.inputs:
            if entry.table:
                numbers |= {float(entry.area.height), entry.area.height - 1.0}
            if entry.fixed and entry.area.size <= _FEW_PARAMETERS:
                numbers |= {abs(cell) for cell in cells_of(self.solver.fixed[entry.name]) if isinstance(cell, float)}
        return numbers | self.unchanging | _IN_ANY_METHOD

    def _known_texts(self, question_id: str) -> set[str]:
        """The texts that the master can give for a question, as far as can be told."""
        written = (token for formula in self._formulas(question_id) for token in tokens(formula) if token[0] == '"')
        given = (cell for case in self.cases for cell in cells_of(case[question_id]) if isinstance(cell, str | bool))
        return {plain(text) for text in (*map(unquoted, written), *given)}

    def _reads_whole_columns(self, question_id: str) -> bool:
        """Whether the master's single values behind this question read columns of data, and never a part of one."""
        solver = self.solver
        names = [name for name in {question_id, *solver.ancestors(question_id)} if solver.areas[name].size == 1]
        areas = {area for name in names if name not in solver.inputs for area in solver.traces[name].areas}
        heights = {entry.area.height for entry in self.exercise.inputs if entry.table}
        columns = [area for area in solver.areas.values() if area.height in heights]
        whole = [
            area.shared_with(column).height == column.height
            for area in areas
            for column in columns
            if area.overlaps(column)
        ]
        return bool(whole) and all(whole)
