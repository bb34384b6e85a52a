"""Correcting one question of an issued exercise, without its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise
from xladdin.exercises.toml.compiling import compile_template
from xladdin.exercises.toml.drawing import template_of
from xladdin.exercises.toml.field_errors import explained
from xladdin.exercises.toml.schema import Template
from xladdin.exercises.toml.validation import faults


@dataclass(frozen=True, slots=True)
class Correction:
    prompt: str
    formula: str | None
    """Over a template's names. None where it cannot be corrected here: in a workbook, or for a written answer."""
    points: float
    tolerance: float | None
    feedback: Sequence[str]
    """For each known mistake."""


def as_it_is(exercise: Exercise, question_id: str) -> Correction:
    if exercise.source == "toml":
        written = next(one for one in template_of(exercise).questions if one.id == question_id)
        feedback = [mistake.feedback for mistake in written.mistakes]
        return Correction(written.prompt, written.formula, written.points, written.tolerance, feedback)
    question = next(one for one in exercise.questions if one.id == question_id)
    feedback = [mistake.feedback for mistake in question.mistakes]
    return Correction(question.prompt, None, question.points, question.tolerance, feedback)


def corrected(exercise: Exercise, question_id: str, correction: Correction) -> Exercise:
    if not (correction.prompt and all(correction.feedback)):
        raise UserError("The question and each feedback need some words.")
    if correction.points <= 0 or (correction.tolerance is not None and correction.tolerance <= 0):
        raise UserError("The marks and the tolerance must be more than 0.")
    changes = {"prompt": correction.prompt, "points": correction.points, "tolerance": correction.tolerance}
    if exercise.source == "workbook":
        return replace(exercise, questions=_changed(exercise.questions, question_id, changes, correction))
    template = template_of(exercise)
    changes["formula"] = correction.formula
    changed = replace(template, questions=_changed(template.questions, question_id, changes, correction))
    document = msgspec.json.decode(msgspec.json.encode(changed))
    try:
        changed = msgspec.convert(document, Template)
    except msgspec.ValidationError as error:
        raise UserError(f"{explained(error, document)}.") from None
    if fault := next(faults(changed), None):
        raise UserError(f"{fault}.")
    return compile_template(changed, exercise.name, example=bool(exercise.example_sheet), corrects=exercise)


def with_corrections(workbook: Path, exercise: Exercise) -> bytes:
    """An exercise's workbook, whose `xladdin` sheet is given the corrections that were made without it."""
    from xladdin.exercises.workbook.creating import read_plan
    from xladdin.exercises.workbook.sheet_writing import with_plan

    saved, current = read_plan(workbook), {question.id: question for question in exercise.questions}
    questions = tuple(
        replace(row, prompt=now.prompt, points=now.points, tolerance=now.tolerance)
        if (now := current.get(row.id))
        else row
        for row in saved.questions
    )
    feedback = {(one.id, mistake.formula): mistake.feedback for one in exercise.questions for mistake in one.mistakes}
    mistakes = tuple(
        replace(row, feedback=feedback.get((row.question, row.formula), row.feedback)) for row in saved.mistakes
    )
    plan = replace(saved, questions=questions, mistakes=mistakes)
    return workbook.read_bytes() if plan == saved else with_plan(workbook.read_bytes(), plan)


def _changed(
    questions: Sequence[Any], question_id: str, changes: dict[str, Any], correction: Correction
) -> tuple[Any, ...]:
    """A template's questions and an exercise's have the same names for these fields."""

    def change(question: Any) -> Any:
        pairs = zip(question.mistakes, correction.feedback, strict=True)
        return replace(question, mistakes=tuple(replace(one, feedback=text) for one, text in pairs), **changes)

    return tuple(change(question) if question.id == question_id else question for question in questions)
