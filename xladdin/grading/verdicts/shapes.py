"""How an answer's cells fall into runs, and what each run reads.

Tracing a thousand formulas takes longer than calculating them, and most of a class writes the same ones. So what was
found in one workbook is used for the next, where nothing that it depends on differs.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from xladdin.calculation.tracing import Trace, Tracer
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.responses import Entry, Response, Shape
from xladdin.grading.verdicts.typed_cells import Gaps
from xladdin.spreadsheet.references import copy_key, functions_in, has_computed_range
from xladdin.spreadsheet.spill_sizes import keeps_its_size

_DEPENDS_ON_MORE = frozenset(["INDIRECT", "OFFSET", "SUBTOTAL", "AGGREGATE", "CELL", "ISFORMULA", "FORMULATEXT"])
"""Functions whose result does not follow from the values of the cells that they name."""
_MOST_REMEMBERED_CELLS = 100_000


@dataclass(slots=True)
class ShapeMemory:
    """For each arrangement of a workbook, the shapes of the answers that were seen in it."""

    shapes: dict[Hashable, dict[Hashable, list[Shape]]]
    cells: int = 0


class Shapes:
    def __init__(self, submission: Submission, responses: Sequence[Response], memory: ShapeMemory) -> None:
        """`responses` are all the answers that are not written ones."""
        self._work, self._memory = submission.work, memory
        work = submission.work
        answers = {entry.cell for response in responses for entry in response.entries}
        self.tracer = Tracer(work, answers)
        self._known = [*submission.inputs.areas.values(), *(response.area for response in responses)]
        self._computed_names = [name.casefold() for name, _, formula in work.facts.names if "(" in formula]
        helpers = frozenset((cell, work.formula(cell)) for cell in work.computed.keys() - answers)
        facts = work.facts
        self._spills_are_steady = all(self._is_steady(work.formula(cell)) for cell in work.spilling)
        """If so, no other data can leave one of them without room."""
        arrays = tuple(facts.arrays.items()), self._spills_are_steady
        self._arrangement = (tuple(self._known), tuple(facts.names), arrays, tuple(work.frozen), helpers)
        self._is_plain = all(response.area.size == len(response.entries) for response in responses)
        self._seen = memory.shapes.get(self._arrangement, {}) if self._is_plain else {}

    @cached_property
    def _gaps(self) -> Gaps:
        return Gaps(self._known)

    def of(self, response: Response) -> list[Shape]:
        written = tuple([(entry.cell, entry.formula) for entry in response.entries])
        if (shapes := self._seen.get(written)) is None:
            shapes = [self._shape(group) for group in self._groups(response.entries)]
            if self._is_plain and all(shape.formulas for shape in shapes):
                self._remember(written, shapes)
        return shapes

    def _remember(self, written: tuple[Hashable, ...], shapes: list[Shape]) -> None:
        memory = self._memory
        memory.cells += len(written) + (0 if self._seen else len(self._work.computed))
        if memory.cells <= _MOST_REMEMBERED_CELLS:
            self._seen[written] = shapes
            memory.shapes[self._arrangement] = self._seen

    def _groups(self, entries: list[Entry]) -> list[list[Entry]]:
        """The copies of each formula; the empty cells; the typed cells that are right; and each other typed cell."""
        groups: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.cell in self._work.computed:
                anchor = self._work.anchor(entry.cell)
                groups[copy_key(entry.formula, anchor.row, anchor.column)].append(entry)
            elif entry.value is None:
                groups["empty", entry.right].append(entry)
            else:
                groups[("typed",) if entry.right else entry.place].append(entry)
        return list(groups.values())

    def _shape(self, entries: list[Entry]) -> Shape:
        trace = self.tracer.trace(entry.cell for entry in entries)
        gaps = {gap for area in trace.areas for gap in self._gaps.within(area)}
        return Shape(tuple(entry.place for entry in entries), trace, gaps, self._formulas(trace))

    def _formulas(self, trace: Trace) -> frozenset[Hashable]:
        work = self._work
        if not (self._spills_are_steady or work.spilling.isdisjoint(trace.formulas)):
            return frozenset()
        if not work.frozen.keys().isdisjoint(trace.formulas):
            return frozenset()
        formulas = [(cell, work.formula(cell), work.computed[cell], cell in work.spilling) for cell in trace.formulas]
        return frozenset() if any(self._depends_on_more(text) for _, text, *_ in formulas) else frozenset(formulas)

    def _is_steady(self, spilling: str) -> bool:
        return keeps_its_size(spilling) and not self._uses_computed_name(spilling)

    def _uses_computed_name(self, formula: str) -> bool:
        return any(name in formula.casefold() for name in self._computed_names)

    def _depends_on_more(self, formula: str) -> bool:
        if "[" in formula or "ANCHORARRAY" in formula or not _DEPENDS_ON_MORE.isdisjoint(functions_in(formula)):
            return True
        return has_computed_range(formula) or self._uses_computed_name(formula)
