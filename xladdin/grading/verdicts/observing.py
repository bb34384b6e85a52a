"""The first stage: what each answer's cells hold and compute, and the verdicts that need no probe."""

from collections.abc import Sequence
from dataclasses import dataclass

from xladdin.calculation.live_workbook import CIRCULAR, LiveWorkbook
from xladdin.calculation.tracing import Trace, Tracer
from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import cells_of, matches
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.notes import NO_KEY, SHARED_CIRCLE, error_note, fault_note, is_same
from xladdin.grading.verdicts.responses import Entry, Response, Ruling, Run, Shape
from xladdin.grading.verdicts.shapes import ShapeMemory, Shapes
from xladdin.grading.verdicts.typed_cells import TypedCells
from xladdin.grading.verdicts.typed_text import AS_NUMBER, Form, forms_of, read_answer
from xladdin.spreadsheet.corrections import doubt_about
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, Value
from xladdin.spreadsheet.references import functions_in


@dataclass(slots=True)
class Observation:
    responses: dict[str, Response]
    runs: list[Run]
    entries: dict[Cell, Entry]
    tracer: Tracer
    unknown: set[str]
    """The questions whose value the engine cannot compute."""


def observe(
    submission: Submission, questions: Sequence[Question], key: Values, edited: bool, memory: ShapeMemory
) -> Observation:
    """`edited` says that the data had to be put back. Written answers have no runs."""
    work = submission.work
    responses = {}
    for question in questions:
        if question.id in submission.answers and (entries := _entries(submission, question, key, edited)):
            responses[question.id] = Response(question, submission.answers[question.id], entries, [])
    by_cell = {entry.cell: entry for response in responses.values() for entry in response.entries}
    computed = [response for response in responses.values() if response.question.kind != "written"]
    shapes = Shapes(submission, computed, memory)
    runs = []
    for response in computed:
        response.runs = [_run(response, shape) for shape in shapes.of(response)]
        runs += response.runs
    _link(runs, TypedCells(work))
    for run in runs:
        run.ruling = _at_sight(run, work)
    _review_shared_circles(runs, work)
    return Observation(responses, runs, by_cell, shapes.tracer, _assume_the_best(runs, work))


def _entries(submission: Submission, question: Question, key: Values, edited: bool) -> list[Entry]:
    """One for each cell of the key; none if the student's range no longer has that shape."""
    work, area, expected = submission.work, submission.answers[question.id], cells_of(key[question.id])
    handed_in = submission.handed_in.get(question.id, ())
    raw = work.values(area) if edited else handed_in
    found = list(zip(area.cells(), handed_in if len(handed_in) == len(raw) else raw, raw, strict=True))
    if len(found) > len(expected):
        found = _without_inserted(found, area, question.area, submission)
    if len(found) != len(expected):
        return []
    as_placed = _read(question, work, found, expected)
    for table in submission.inputs.tables:
        # A column that is computed row by row follows the student's sorting of the data.
        if area.width == 1 and len(found) == table.rows and table.is_sorted:
            unsorted = [cell for _, cell in sorted(zip(table.order, found, strict=True), key=lambda pair: pair[0])]
            by_row = _read(question, work, unsorted, expected)
            right = sum(entry.right for entry in as_placed)
            if right <= max(len(found) / 2, sum(entry.right for entry in by_row)):
                return by_row
    return as_placed


Found = tuple[Cell, Value, Value]
"""A cell, its value as handed in, and its value on the issued data."""


def _without_inserted(found: list[Found], area: Area, issued: Area, submission: Submission) -> list[Found]:
    """Leave out the rows and columns that the student put into a range."""
    for table in submission.inputs.tables:
        column = next(iter(table.areas.values()))
        if (column.sheet, column.top, column.bottom, table.rows) == (area.sheet, area.top, area.bottom, issued.height):
            rows = {area.top + slot for slot in table.slots}
            return [one for one in found if one[0].row in rows]
    return _without_empty_lines(found, area, issued)


def _without_empty_lines(found: list[Found], area: Area, issued: Area) -> list[Found]:
    filled = [cell for cell, _, raw in found if raw is not None]
    if not filled:
        return found[: issued.size]
    rows, columns = {cell.row for cell in filled}, {cell.column for cell in filled}
    if area.height > issued.height:
        found = [one for one in found if one[0].row in rows]
    return [one for one in found if one[0].column in columns] if area.width > issued.width else found


def _read(question: Question, work: LiveWorkbook, found: list[Found], expected: Sequence[Value]) -> list[Entry]:
    entries = []
    for place, (cell, handed_in, raw) in enumerate(found):
        value, right, forms = _judged(question, raw, expected[place])
        formula = work.formula(cell)
        entries.append(
            Entry(question, place, cell, formula, expected[place], handed_in, raw, value, right, forms, work)
        )
    return entries


def _judged(question: Question, raw: Value, expected: Value) -> tuple[Value, bool, tuple[Form, Form]]:
    """What a value stands for, whether it is right, and its forms. Where the key has an error, anything is right."""
    if raw == expected and type(raw) is type(expected) is float:
        return raw, True, AS_NUMBER
    value = read_answer(question, raw, expected)
    right = isinstance(expected, Error) or matches(question, value, expected)
    return value, right, forms_of(question, raw, value, expected)


def _run(response: Response, shape: Shape) -> Run:
    entries = [response.entries[place] for place in shape.places]
    return Run(response.question, entries, shape, all(entry.right for entry in entries))


def _link(runs: list[Run], typed_cells: TypedCells) -> None:
    owners = {entry.cell: run for run in runs for entry in run.entries}
    for run in runs:
        run.sources = set(map(owners.__getitem__, run.trace.ends)) - {run}
        for gap in run.shape.gaps:
            run.typed_cells |= typed_cells.within(gap)


def _at_sight(run: Run, work: LiveWorkbook) -> Ruling | None:
    question = run.question
    if not run.trace.formulas and run.entries[0].value is None:
        return "blank", ""
    if any(isinstance(entry.expected, Unavailable) for entry in run.entries):
        return "review", NO_KEY
    if question.forbid:
        used = {name for cell in run.trace.formulas for name in functions_in(work.formula(cell))}
        if forbidden := sorted(used.intersection(name.upper() for name in question.forbid)):
            return "wrong", f"This question asks you to work without {forbidden[0]}()."
    if run.right and (question.kind == "choice" or _is_from_pivot(run.trace, work)):
        return "correct", ""
    return _uncomputable(run, work)


def _is_from_pivot(trace: Trace, work: LiveWorkbook) -> bool:
    if any(pivot.overlaps(area) for pivot in work.facts.pivots for area in trace.areas):
        return True
    frozen = trace.formulas & work.frozen.keys()
    return any(work.frozen[cell].detail == "GETPIVOTDATA" and work.saved(cell) is not None for cell in frozen)


def _uncomputable(run: Run, work: LiveWorkbook) -> Ruling | None:
    """The verdict on a run that rests on a formula which the engine cannot be trusted with."""
    entry = run.first_wrong
    if isinstance(entry.raw, Unavailable):
        return "review", fault_note(entry.raw)
    frozen = run.trace.formulas & work.frozen.keys()
    if frozen and not _is_from_pivot(run.trace, work):
        fault = work.frozen[min(frozen)]
        if fault.cause == CIRCULAR and not run.right:
            return "wrong", fault_note(fault)
        # What was an error for the student too is simply wrong.
        return ("wrong", error_note(entry.saved)) if isinstance(entry.saved, Error) else ("review", fault_note(fault))
    if is_same(entry.saved, entry.handed_in):
        return None
    doubts = (doubt_about(work.formula(cell), work.computed[cell] is not None) for cell in sorted(run.trace.formulas))
    doubt = next(filter(None, doubts), "")
    return ("review", doubt) if doubt else None


def _review_shared_circles(runs: list[Run], work: LiveWorkbook) -> None:
    """One wrong formula can put a right one in a circular reference, and no calculation tells which is which."""
    circular = {cell for cell, fault in work.frozen.items() if fault.cause == CIRCULAR}
    if not circular:
        return
    caught = [run for run in runs if any(work.anchor(entry.cell) in circular for entry in run.entries)]
    if len({run.question.id for run in caught}) > 1:
        for run in caught:
            run.ruling = "review", SHARED_CIRCLE


def _assume_the_best(runs: list[Run], work: LiveWorkbook) -> set[str]:
    """An answer with no known value must not cost the answers after it, so they are read as if it were right."""
    waiting = [run for run in runs if run.ruling and run.ruling[0] == "review"]
    unknown = [entry for run in waiting for entry in run.entries if isinstance(entry.raw, Error | Unavailable)]
    if not unknown:
        return set()
    with work.trial():
        work.pin({entry.cell: entry.expected for entry in unknown})
        for run in runs:
            if run.formula and not run.ruling:
                for entry in run.entries:
                    entry.raw = work.value(entry.cell)
                    entry.value, entry.right, entry.forms = _judged(run.question, entry.raw, entry.expected)
                run.right = all(entry.right for entry in run.entries)
    return {entry.question.id for entry in unknown}
