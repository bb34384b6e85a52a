"""What an instructor is told about a workbook that became an exercise."""

from collections.abc import Iterator, Mapping, Sequence

from xladdin.exercises.workbook.outside_cells import Quote
from xladdin.exercises.workbook.plan import Place, Plan, PlannedQuestion
from xladdin.exercises.workbook.rectangles import areas_of, where
from xladdin.exercises.workbook.solved import DEPENDS, Solved
from xladdin.phrases import some_of

_MOST_REASONS = 6


def by_hand_notes(asked: Sequence[PlannedQuestion], reasons: Mapping[str, str]) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for question in asked:
        if question.id in reasons:
            groups.setdefault(reasons[question.id], []).append(where(question.area))
    causes_first = sorted(groups, key=lambda reason: reason.startswith(DEPENDS))
    for reason in causes_first[:_MOST_REASONS]:
        yield f"Marked by hand, because {reason}: {some_of(groups[reason])}."
    if others := [place for reason in causes_first[_MOST_REASONS:] for place in groups[reason]]:
        yield f"Marked by hand for similar reasons: {some_of(others)}."


def called(place: Place) -> str:
    names = {"sheet": f'the sheet "{place.area.sheet}"', "comments": "the comments", "cells": where(place.area)}
    return names.get(place.what, f"the text box at {where(place.area)}")


def place_notes(places: Sequence[Place]) -> Iterator[str]:
    if kept := [called(place) for place in places if place.keep]:
        yield f"In the handout, and may give an answer away: {some_of(kept)}."
    if removed := [called(place) for place in places if not place.keep]:
        yield f"Left out of the handout: {some_of(removed)}."


def quote_notes(quotes: Sequence[Quote]) -> Iterator[str]:
    if places := list(dict.fromkeys(f'{quote.what} on "{quote.sheet}"' for quote in quotes)):
        yield f"The handout leaves these out, because they show an answer or your name: {some_of(places)}."


def unasked_notes(plan: Plan) -> list[str]:
    """Why some formulas and written answers did not become questions."""
    reasons: dict[str, list[str]] = {}
    for row in plan.questions:
        if row.use == "drop":
            reasons.setdefault(row.note, []).append(where(row.area))
    return [f"Not asked: {some_of(places)}. {reason}" for reason, places in reasons.items()]


def other_data_notes(solved: Solved) -> Iterator[str]:
    theirs, ours = solved.blank.typed if solved.blank else {}, solved.survey.cells
    other = [cell for cell in solved.rewritten if cell in theirs and cell in ours and ours[cell].value != theirs[cell]]
    if other:
        yield f"The blank has other data, which the key uses: {some_of(list(map(where, areas_of(other))))}."


def blank_notes(solved: Solved, plan: Plan, renamed: Mapping[str, str]) -> list[str]:
    blank, survey = solved.blank, solved.survey
    if not blank:
        return []
    added = [entry.area for entry in plan.inputs if entry.vary != "random" and entry.area.first not in blank.cells]
    facts = {
        "These sheets now have the blank's names": [f"{old} as {new}" for old, new in renamed.items()],
        "The blank lacks these sheets, so they have no questions": [s for s in survey.sheets if s not in blank.sheets],
        "The blank lacks these inputs, so the handout fills them in": list(map(where, added)),
    }
    return [f"{fact}: {some_of(places)}." for fact, places in facts.items() if places]
