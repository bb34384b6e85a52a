"""`xladdin check`: trying an exercise on many sets of data, and grading its own solution."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from xladdin.authoring.capacity import capacity_sentence
from xladdin.authoring.key_checks import Finding, SolvedDraw, example_findings, key_findings
from xladdin.authoring.own_solution import solution_findings
from xladdin.authoring.template_checks import template_findings
from xladdin.errors import UserError
from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.sources import data_source
from xladdin.exercises.toml.drawing import TemplateData
from xladdin.progress import Progress, silent

_TEMPLATE_DRAWS = 30
_WORKBOOK_DRAWS = 8
"""Fewer, because a workbook can take much longer to recalculate."""


@dataclass(frozen=True, slots=True)
class Checked:
    """`make` refuses an exercise with problems. Notes are for the instructor to weigh."""

    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    capacity: str = ""
    """A sentence on how many students can get data of their own."""


def check(
    exercise: Exercise, progress: Progress = silent, *, quick: bool = False, source: DataSource | None = None
) -> Checked:
    """A `quick` check finds the same problems and notes, but does not estimate the capacity.

    A caller that has the exercise's `source` saves time by giving it.
    """
    source, capacity = source or data_source(exercise), ""
    try:
        findings = _findings(exercise, source, progress)
        if isinstance(source, TemplateData) and not quick:
            capacity = capacity_sentence(source, progress)
    except UserError as error:
        return Checked([str(error)], list(exercise.notes))
    problems = dict.fromkeys(finding.text for finding in findings if finding.is_problem)
    notes = dict.fromkeys([*exercise.notes, *(finding.text for finding in findings if not finding.is_problem)])
    return Checked(list(problems), list(notes), capacity)


def _findings(exercise: Exercise, source: DataSource, progress: Progress) -> list[Finding]:
    solver = source.solver
    findings = list(example_findings(solver))
    if isinstance(source, TemplateData):
        findings += template_findings(source.model)
    trials = []
    count = _draw_count(exercise, source)
    has_mistakes = any(question.mistakes for question in exercise.questions)
    for inputs in _draws(source, count, progress):
        key = solver.solve(inputs) if has_mistakes else source.key(inputs)
        trials.append(SolvedDraw(key, {question.id: solver.mistakes(question) for question in exercise.questions}))
        progress("Checking the answers", len(trials), count)
    findings += key_findings(solver, trials)
    return findings + list(solution_findings(exercise, trials[0].key))


def _draw_count(exercise: Exercise, source: DataSource) -> int:
    if isinstance(source, TemplateData):
        return _TEMPLATE_DRAWS
    return 1 if all(entry.fixed for entry in exercise.inputs) else _WORKBOOK_DRAWS


def _draws(source: DataSource, count: int, progress: Progress) -> Iterable[Values]:
    """Two may be the same: an exercise with few different draws still serves a small class."""
    if isinstance(source, TemplateData):
        return list(source.cases([f"check/{number}" for number in range(count)], progress))
    return (source.draw("check", [str(number)])[0] for number in range(count))
