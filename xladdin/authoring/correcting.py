"""Correcting one question of an issued exercise, without its file."""

from collections.abc import Sequence
from dataclasses import dataclass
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


def _changed(
    questions: Sequence[Any], question_id: str, changes: dict[str, Any], correction: Correction
) -> tuple[Any, ...]:
    """A template's questions and an exercise's have the same names for these fields."""

    def change(question: Any) -> Any:
        pairs = zip(question.mistakes, correction.feedback, strict=True)
        return replace(question, mistakes=tuple(replace(one, feedback=text) for one, text in pairs), **changes)

    return tuple(change(question) if question.id == question_id else question for question in questions)
