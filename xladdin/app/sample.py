"""A made-up class to try the app on: one lab that marks itself, and one with answers to review."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

from xladdin.app.course import Course
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.issuing import handout_path
from xladdin.files import write_atomic
from xladdin.lms import Roster
from xladdin.progress import Progress

_MARKER = ".xladdin-sample"
_SEED = "check"
_CONCLUSIONS = (
    "The drug lowered pressure by {difference:.1f} mmHg more than the placebo did (p = {p:.3f}).",
    "The drug works better than the placebo.",
    "The difference was {difference:.1f}, and p = {p:.2f} is the chance that the drug has no effect.",
    "خفض الدواء ضغط الدم بمقدار {difference:.1f} ملم زئبق أكثر من الدواء الوهمي.",
)
_DOUBTFUL = "=ABS(mean_drug - mean_placebo)"
"""It is right only while the drug does better, so it goes to review."""


def samples(course: Course) -> list[str]:
    return [name for name, path in course.assignments().items() if path != course.folder and (path / _MARKER).exists()]


def remove_samples(course: Course) -> None:
    for name in samples(course):
        course.close(course.folder / name)
        shutil.rmtree(course.folder / name)


def add_samples(course: Course, progress: Progress) -> None:
    from xladdin.demo import demo

    first = course.new_assignment(course.free_name("Sample lab 1"))
    try:
        demo(first, progress)
    finally:
        if AssignmentFolder.exists(first):
            (first / _MARKER).touch()
    second = course.new_assignment(course.free_name("Sample lab 2"))
    roster = Roster(course.open(first).roster.students)
    AssignmentFolder.make(second, "two-groups", roster, seed=_SEED, progress=progress)
    (second / _MARKER).touch()
    folder = course.open(second)
    folder.add_submissions([hand_in(folder, [student.id for student in roster.students[:-2]], progress)], progress)


def hand_in(folder: AssignmentFolder, student_ids: Sequence[str], progress: Progress) -> Path:
    """Write some students' work on the exercise two-groups, and give the folder that holds it."""
    from xladdin.exercises.handouts.filling import filled, model_answers

    exercise, random, submissions = folder.exercise, Random("sample"), folder.path / "submissions"
    for number, student_id in enumerate(student_ids):
        answers = model_answers(exercise)
        for question in exercise.questions:
            if question.mistakes and random.random() < 0.1:
                answers[question.id] = random.choice(question.mistakes).area
        if number % 3 == 0:
            answers = model_answers(exercise) | {"difference": _DOUBTFUL}
        answers["conclusion"] = _CONCLUSIONS[number % len(_CONCLUSIONS)].format_map(folder.key(student_id))
        content = filled(handout_path(folder.path, student_id).read_bytes(), exercise, answers)
        write_atomic(submissions / f"lab by sample {number + 1}.xlsx", content)
        progress("Filling in the sample workbooks", number + 1, len(student_ids))
    return submissions
