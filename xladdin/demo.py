"""`xladdin demo`: a sample class from handouts to marks."""

from pathlib import Path
from random import Random

from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.issuing import handout_path
from xladdin.assignments.publishing import Published
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.handouts.filling import Filling, filled, model_answers
from xladdin.files import write_atomic
from xladdin.lms import Roster, Student
from xladdin.progress import Progress, silent
from xladdin.spreadsheet.tables import csv_bytes

_SEED = "demo"
_SIZE = 24


def sample_answers(exercise: Exercise, key: Values, random: Random) -> dict[str, Filling]:
    """One student's work: mostly right, and in some with a habit of typing numbers, of mistakes or of gaps."""
    typing, erring, skipping = random.choice([(0, 0, 0)] * 4 + [(0, 0.12, 0)] * 3 + [(0.5, 0.05, 0), (0.15, 0.3, 0.1)])
    answers = model_answers(exercise)
    for question in exercise.questions:
        name = question.id
        if random.random() < skipping:
            del answers[name]
        elif question.mistakes and random.random() < erring:
            answers[name] = random.choice(question.mistakes[:3]).area
        elif question.kind == "choice":
            answers[name] = random.choice(question.choices) if random.random() < erring else key[name]
        elif random.random() < typing and isinstance(key[name], float):
            answers[name] = round(key[name], question.decimals or 3)
    return answers


def demo(path: Path, progress: Progress = silent) -> Published:
    if path.is_dir() and any(path.iterdir()) and not (path / "sample-roster.csv").exists():
        raise UserError(f"{path} already has files in it. Give the demo a new folder.")
    students = [Student(f"00{700 + n}", f"Sample Student {n}", f"Section {1 + n % 3}") for n in range(1, _SIZE + 1)]
    rows = ([student.id, student.name, student.section] for student in students)
    write_atomic(path / "sample-roster.csv", csv_bytes([["id", "name", "section"], *rows]))
    AssignmentFolder.make(path, "test-measures", Roster(students), seed=_SEED, practice=True, progress=progress)

    folder = AssignmentFolder(path)
    exercise, random = folder.exercise, Random(_SEED)
    for number, student in enumerate(students[:-1], 1):
        answers = sample_answers(exercise, folder.key(student.id), random)
        file = path / "submissions" / f"lab by sample {number}.xlsx"
        if not file.exists():
            content = filled(handout_path(path, student.id).read_bytes(), exercise, answers)
            write_atomic(file, content[: len(content) // 2] if number == _SIZE - 1 else content)
        progress("Filling in", number, _SIZE - 1)
    folder.add_submissions([path / "submissions"], progress)
    return folder.write_results(progress=progress)
