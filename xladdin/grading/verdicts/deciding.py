"""The third stage: from the facts about one formula to its verdict. docs/marking.md gives these rules in words."""

from dataclasses import dataclass
from typing import Literal

from xladdin.grading.verdicts.responses import Ruling

MISSES_ROWS = "Your range leaves out some rows of the data. A range moves when it is copied without $ signs."
_TYPED = "The number is typed in. A formula over cells would follow when the data changes."
_TYPED_TEXT = "The answer is typed in. A formula over cells would follow when the data changes."
_TYPED_RESULT = (
    "The formula has the number {:.15g} typed into it, so it is right for these data only. Use a cell instead."
)
_UNPROVED = "The value is right, but on other data the formula does not give the key's answer."
_UNPROVED_FOLLOWS = "The value follows from the earlier answers, but the formula gives another answer on other data."


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts:
    value: Literal["right", "rounded", "follows", "wrong"]
    """Right; right but for rounding on the way; what follows from the student's earlier answers; or none of those."""
    earlier_answers_right: bool
    is_choice: bool = False
    is_text: bool = False
    is_calculation: bool = False
    """More than a bare number."""
    reads_data: bool = False
    """It is computed from inputs or other answers, and not only from typed numbers."""
    key_reads_data: bool = True
    fits_own_data: bool = False
    """It gives the right value once the answers that it reads are right."""
    passes_probes: bool = False
    passes_exactly: bool = False
    rounds: bool = False
    responds_to_loose_probe: bool = False
    is_from_answers_alone: bool = False
    """It reads other answers, and has no data and no typed number in it."""
    typed_result: float | None = None
    misses_rows: bool = False
    is_arranged_by_hand: bool = False


def decide(facts: Facts) -> Ruling:
    """A wrong answer's note comes from elsewhere."""
    is_right = facts.value == "right" or (facts.value == "rounded" and not facts.fits_own_data)
    full_marks: Ruling = ("correct" if is_right or facts.earlier_answers_right else "follow_through", "")
    if _is_proved(facts):
        return full_marks
    if facts.value == "wrong":
        return "wrong", ""
    if facts.is_choice:
        return "follow_through", ""
    if not facts.key_reads_data and facts.is_calculation:
        return full_marks
    if note := _why_typed(facts):
        return "typed", note
    if facts.is_arranged_by_hand:
        return full_marks
    if facts.is_from_answers_alone and not facts.fits_own_data:
        return "wrong", ""
    return "review", _UNPROVED_FOLLOWS if facts.value == "follows" else _UNPROVED


def _why_typed(facts: Facts) -> str:
    """Empty where there is no evidence of it."""
    if not facts.reads_data:
        return _TYPED_TEXT if facts.is_text else _TYPED
    if facts.misses_rows:
        return MISSES_ROWS
    return "" if facts.typed_result is None else _TYPED_RESULT.format(facts.typed_result)


def _is_proved(facts: Facts) -> bool:
    """The tolerance is for rounding. It does not cover a typed result that happens to matter little."""
    if not facts.fits_own_data:
        return False
    if facts.passes_exactly or (facts.passes_probes and facts.rounds):
        return True
    shown = facts.passes_probes or facts.responds_to_loose_probe or facts.is_arranged_by_hand
    return shown and facts.typed_result is None
