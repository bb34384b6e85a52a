"""What a student is told about an answer that is wrong or cannot be computed."""

from collections.abc import Mapping

from xladdin.calculation.live_workbook import CIRCULAR, RELATIVE_NAME
from xladdin.exercises.matching import float_error, plain
from xladdin.grading.verdicts.deciding import MISSES_ROWS
from xladdin.grading.verdicts.responses import Entry, Run
from xladdin.spreadsheet.grid import Cell, Error, Unavailable, Value, show

NO_ROOM = "no room to spill"
NO_KEY = "xladdin cannot compute the key for this question, so the instructor marks it."
"""A later release can find that out about an exercise that was issued already."""
SHARED_CIRCLE = (
    "Several answers have a circular reference. If they read each other, only one of them may be wrong."
    " A reference that was copied without $ signs can cause this."
)
_MISSING_DOLLAR = "The formula is right at first, then goes wrong. Put $ signs on a reference that must not move."
_FAULTS = {
    "resource_limit_exceeded": "The formula is too heavy for the grader to compute.",
    "unsupported_expression": "The formula reads another workbook, or has a form that the grader cannot compute.",
    "parse_error": "The grader cannot read the formula.",
    "volatile_input_missing": "The formula uses random numbers or today's date, so the grader cannot repeat it.",
    NO_ROOM: "A list that the formula reads has no room to spill on other data, so it cannot be tried.",
    CIRCULAR: "The formula refers to itself, directly or through other cells.",
}


def fault_note(fault: Unavailable) -> str:
    if fault.detail == RELATIVE_NAME:
        return "The formula uses a name that is defined without $ signs, which the grader cannot compute."
    return _FAULTS.get(fault.cause) or f"The grader cannot compute {fault.detail or 'the formula'}."


def error_note(value: Value) -> str:
    if value == Error("#NAME?"):
        return "The formula has a word that Excel does not know. Check the spelling, and put text in quotes."
    return f"The formula gives {show(value) or 'nothing'}."


def wrong_note(run: Run, entries: Mapping[Cell, Entry], misses_rows: bool, key_has_fixed_reference: bool) -> str:
    """The likeliest cause of a wrong answer that is no known mistake."""
    entry = run.first_wrong
    if key_has_fixed_reference and _moves_when_copied(run):
        return _MISSING_DOLLAR
    for other in (entries[cell] for cell in sorted(run.trace.ends)):
        if other.question != run.question and isinstance(other.expected, float) and not isinstance(other.value, float):
            state = "is empty" if other.value is None else "holds no number"
            return (
                f"It reads {other.cell.address}, which {state}, and it would be wrong with the right value there too."
            )
    if isinstance(entry.value, Error) or entry.value is None:
        return error_note(entry.value)
    return MISSES_ROWS if misses_rows else ""


def _moves_when_copied(run: Run) -> bool:
    wrong = sum(not entry.right for entry in run.entries)
    first = min(run.entries, key=lambda entry: entry.cell)
    return first.right and wrong > len(run.entries) / 2 and len(run.trace.formulas) > 1


def is_same(one: Value, other: Value) -> bool:
    """Whether two programs have computed the same value."""
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= 10 * float_error(one)
    return one == other or plain(one) == plain(other)
