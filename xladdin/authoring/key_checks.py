"""What would make a key, a known mistake or the worked example mislead."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import FLOAT_ERROR, cells_of, matches
from xladdin.exercises.solver import Solver
from xladdin.spreadsheet.grid import Error, Unavailable

_OFTEN, _NEARLY_ALWAYS = 0.15, 0.9
"""Shares of the trials. Of 30, five must agree, which a rare coincidence hardly ever does."""


class Finding(NamedTuple):
    text: str
    is_problem: bool = True


class SolvedDraw(NamedTuple):
    """One set of data, solved. `mistakes` has the values of each question's known mistakes."""

    key: Values
    mistakes: dict[str, list[Any]]


def key_findings(solver: Solver, trials: Sequence[SolvedDraw]) -> Iterator[Finding]:
    """Fixed numbers cannot be drawn again, so their coincidences are only notes."""
    first = trials[0].key
    varying = {name for name in solver.inputs if any(trial.key[name] != first[name] for trial in trials)}
    for question in solver.exercise.questions:
        if question.kind == "written":
            continue
        answers = [trial.key[question.id] for trial in trials]
        if any(isinstance(cell, Unavailable) for answer in answers for cell in cells_of(answer)):
            yield Finding(f"{question.id}: its formula cannot be computed. Write it in another way.")
            continue
        varies = not varying.isdisjoint(solver.ancestors(question.id))
        is_drawn = varies and solver.exercise.source == "toml"
        for text in _guessing_faults(question, answers, is_drawn=is_drawn):
            yield Finding(f"{question.id}: {text}", is_drawn)
        mistakes = list(zip(*(trial.mistakes[question.id] for trial in trials), strict=True))
        for text in _mistake_faults(question, answers, mistakes, varies=varies):
            yield Finding(f"{question.id}: {text}", varies)


def _share_equal(question: Question, values: Sequence[Any], expected: Sequence[Any]) -> float:
    """The share of the trials in which every cell would be marked right."""
    return fmean(
        all(matches(question, *pair) for pair in zip(cells_of(value), cells_of(answer), strict=True))
        for value, answer in zip(values, expected, strict=True)
    )


def _guessing_faults(question: Question, answers: Sequence[Any], *, is_drawn: bool) -> Iterator[str]:
    """Unless a template draws its data, an answer may well be exactly 0 or 1, and no tolerance would change that."""
    numbers = [cell for answer in answers for cell in cells_of(answer) if isinstance(cell, float)]
    for guess in (0.0, 1.0) if question.kind in ("proportion", "number") else ():
        if not is_drawn and all(abs(number - guess) <= FLOAT_ERROR for number in numbers):
            continue
        if _share_equal(question, [(guess,) * question.area.size] * len(answers), answers) >= _OFTEN:
            yield f"a plain {guess:g} often passes. Set a smaller tolerance, or change the data."


def _mistake_faults(
    question: Question, answers: Sequence[Any], values: Sequence[Sequence[Any]], *, varies: bool
) -> Iterator[str]:
    mistakes = list(zip(question.mistakes, values, strict=True))
    for mistake, found in mistakes:
        if all(isinstance(cell, Error | Unavailable) for value in found for cell in cells_of(value)):
            yield f"the mistake {mistake.formula} always gives an error. Correct it."
        elif _share_equal(question, found, answers) >= _OFTEN:
            yield f"the mistake {mistake.formula} cannot be told from the right answer."
    for (one, found), (other, also_found) in combinations(mistakes, 2) if varies else ():
        if one.feedback != other.feedback and _share_equal(question, found, also_found) >= _NEARLY_ALWAYS:
            yield f"the mistakes {one.formula} and {other.formula} cannot be told apart. Keep one."


def example_findings(solver: Solver) -> Iterator[Finding]:
    sheet = solver.exercise.example_sheet
    for cell in sorted(cell for cell in solver.work.computed if cell.sheet == sheet):
        if isinstance(value := solver.work.value(cell), Error):
            text = f"The worked example shows {value.code} in {cell.address}. Change the numbers under [example]."
            yield Finding(text, is_problem=False)
            return
