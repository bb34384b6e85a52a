"""Decisions and formulas in the instructor's words, in place of ids and codes."""

from functools import lru_cache
from pathlib import PurePosixPath

from xladdin.assignments.class_state import ClassState
from xladdin.assignments.decisions import Decision, name_of
from xladdin.exercises.exercise import Exercise, Question
from xladdin.phrases import some_of
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.stored_formulas import as_shown

_LONGEST_PROMPT, _MOST_NAMES = 70, 3


def isolated(text: str) -> str:
    """So that an Arabic name does not reorder the words and numbers around it."""
    return f"\u2068{text}\u2069"


def name_in(state: ClassState, student_id: str) -> str:
    result = state.by_id.get(student_id)
    return isolated((result and result.student.name) or student_id)


def key_formula(exercise: Exercise, question: Question) -> str:
    """As the instructor wrote it: over a template's names, or in a workbook's first answer cell."""
    if question.kind == "written":
        return ""
    return question.solution or as_shown(_opened(exercise.master).formula(question.area.first))


@lru_cache(maxsize=2)
def _opened(master: bytes) -> Package:
    return Package(master)


def in_words(decision: Decision, state: ClassState) -> str:
    prompt = next((one.prompt for one in state.exercise.questions if one.id == decision.question), "")
    question = "“{}”".format(isolated(prompt if len(prompt) <= _LONGEST_PROMPT else prompt[:_LONGEST_PROMPT] + "…"))
    outcome = decision.describe().removeprefix(f"{name_of(decision.topic)}: ")
    match decision.kind:
        case "file":
            label = next((file.label for file in state.facts.files if file.key == decision.subject), "")
            subject = f"The file {isolated(PurePosixPath(label).name)}"
            if decision.value in state.by_id:
                outcome = f"counts for {name_in(state, str(decision.value))}"
        case "question":
            subject = question
        case "group":
            names = [name_in(state, result.student.id) for result, _ in state.groups.get(decision.subject, ())]
            subject = f"{some_of(names, _MOST_NAMES) or 'Equal answers'}, {question}"
        case _:
            what = {"answer": question, "adjustment": "added marks"}.get(decision.kind, decision.kind)
            subject = f"{name_in(state, decision.subject)}, {what}"
    return f"{subject}: {outcome}"
