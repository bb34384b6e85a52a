"""Handing out: a new assignment folder, late students, and lost files. What was issued never changes."""

import gc
import hashlib
import secrets
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xladdin.assignments import database
from xladdin.assignments.issued_work import PackedKey, pack
from xladdin.assignments.outputs import ANSWER_KEY as ANSWER_KEY
from xladdin.assignments.outputs import PRACTICE as PRACTICE
from xladdin.assignments.schemes import Keys, Scheme, add_keys, add_scheme, scheme_of, solver_for
from xladdin.assignments.serving import Serving, pool_for
from xladdin.assignments.store import Settings, Store, reading, writing
from xladdin.assignments.students import take_in_roster
from xladdin.errors import UserError
from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.handouts.key import answer_key
from xladdin.exercises.handouts.practice import practice_workbook
from xladdin.exercises.handouts.practice_data import practice_key
from xladdin.exercises.sources import data_source, exercise_path, load_exercise, shipped_exercises
from xladdin.files import Content, file_stem, write_atomic, write_if_changed
from xladdin.lms import Roster, Student, hand_out, merge_students
from xladdin.progress import Progress
from xladdin.scratch import ScratchFiles

MAX_STUDENTS = 20_000
_LARGE_CLASS = 2000


class Made(msgspec.Struct):
    """What one round of handing out did."""

    added: int = 0
    restored: int = 0
    total: int = 0
    files: list[str] = []
    """The names, inside the folder, of what goes to the LMS, of the practice workbook and of the key."""
    steps: dict[str, str] = {}
    """What to do with some of those files."""
    advice: list[str] = []
    notes: list[str] = []
    """What is worth knowing about a new exercise, or about the data that was drawn."""


class PracticeFile(msgspec.Struct, frozen=True):
    """Stored, because the file may be moved away once it is shared, and no late student may get its data."""

    made: bool = False


class NobodyError(UserError):
    """There are no students to make handouts for."""


def make_new(
    folder: Path,
    template: str,
    roster: Roster,
    *,
    seed: str | None,
    practice: bool,
    example: bool,
    checked: bool,
    progress: Progress,
) -> Made | None:
    """None if another run has made the assignment in the meantime."""
    is_shipped = exercise_path(template) in shipped_exercises().values()  # Those have passed the check.
    check_size(len(roster.students), practice)
    with pool_for(len(roster.students)) as pool:
        exercise = load_exercise(template, example=example)
        settings = new_settings(exercise, seed, example)
        serving = Serving(exercise, settings.seed, settings.token)
        serving.start(pool, roster.students)
        notes = [] if checked or is_shipped else _check(template, serving.source, progress)
        fingerprints = serving.source.solver.fingerprints()
        served = serving.serve(roster.students, progress)
    extras = teachers_files(exercise, settings, roster.students, served.keys, practice)
    # Everything that an exercise can break has been built, and nothing written.
    with database.locked(folder):
        if database.exists(folder):
            return None
        _create_store(folder, exercise, settings, roster, served.keys.packed, fingerprints)
        made = Made(added=len(served.keys), total=len(served.keys), notes=notes + served.notes)
        _write(folder, settings, roster, served.handouts, extras, made, progress)
    return made


def _check(template: str, source: DataSource, progress: Progress) -> list[str]:
    """Refuse an exercise that is not fit to hand out. Returns the notes on it."""
    from xladdin.authoring.checking import check

    found = check(source.solver.exercise, progress, quick=True, source=source)
    if found.problems:
        more = f" Checking it lists {len(found.problems) - 1} more." if len(found.problems) > 1 else ""
        raise UserError(f"{template} cannot be used yet. {found.problems[0]}{more}")
    return list(found.notes)


def new_settings(exercise: Exercise, seed: str | None, example: bool) -> Settings:
    seed = secrets.token_hex(16) if seed is None else seed
    salt = msgspec.json.encode([exercise.recipe, [question.id for question in exercise.questions]])
    # The hash is slow so that a student cannot work a short seed out from the token.
    digest = hashlib.pbkdf2_hmac("sha256", seed.encode(), salt, 20_000)
    token = f"{exercise.name}-{digest.hex()[:8].upper()}"
    return Settings(name=exercise.name, token=token, seed=seed, versions=(), example=example)


def refuse_other_choices(folder: Path, template: str, seed: str | None, example: bool) -> None:
    """An assignment goes on with the exercise, the seed and the example that it began with."""
    with reading(folder) as store:
        settings = store.record(Settings)
        versions = [store.exercise(code) for code in dict.fromkeys(settings.versions)]
    # The bare name means the stored copy, which no later release or edit can change.
    if template != settings.name:
        given = load_exercise(template, example=settings.example)
        if not any(_is_same(given, version) for version in versions):
            raise UserError(
                f"{folder} was made from a different template. Give {settings.name} as the template to go on with the"
                " one that was issued, revise the assignment if this one corrects it, or choose another folder."
            )
    if seed not in (None, settings.seed):
        raise UserError(f"{folder} was made with a different seed. Give no seed, or choose another folder.")
    if settings.example and not example:
        raise UserError(f"The handouts in {folder} were made with the worked example. Choose another folder.")


def _is_same(given: Exercise, stored: Exercise) -> bool:
    """Saving a workbook again changes its bytes, so those are compared by what they compute.

    The notes and the hints are worded by a release, and a later one may word them otherwise.
    """
    worded_alike = replace(given, hints=stored.hints, notes=stored.notes)
    if replace(worded_alike, name=stored.name, master=stored.master, blank=stored.blank) != stored:
        return False
    return given.master == stored.master or solver_for(given).fingerprints() == solver_for(stored).fingerprints()


def _create_store(
    folder: Path,
    exercise: Exercise,
    settings: Settings,
    roster: Roster,
    keys: Mapping[str, PackedKey],
    fingerprints: dict[str, str],
) -> None:
    if any((folder / "handouts").glob("*.xlsx")):
        raise UserError(f"{folder} has handouts but no {database.STORE}. Put that file back, or choose another folder.")
    with database.creating(folder) as connection:
        store = Store(connection)
        code = store.add_exercise(exercise)
        store.put_record(replace(settings, versions=(code,), grade_file=roster.grade_file))
        store.put_students(roster.students)
        store.add_handouts(code, {student: key.inputs for student, key in keys.items()})
        scheme = add_scheme(store, code, exercise, fingerprints)
        add_keys(store, scheme, {student: key.answers for student, key in keys.items()})


def issue(folder: Path, roster: Roster | None, practice: bool, progress: Progress) -> Made:
    """Give a handout to each student who has none, and write again whatever is lost."""
    with reading(folder) as store:
        settings, before = store.record(Settings), store.students()
    scheme = scheme_of(folder, settings.versions[-1])
    notes = _enrol(folder, settings, scheme, roster, progress) if roster else []
    keys = Keys(folder, scheme, progress)
    with reading(folder) as store:
        roster = store.roster()
        codes = {scheme.exercise_code, *(keys.issued_as(student.id) for student in roster.students)}
        exercises = {code: store.exercise(code) for code in codes}
    check_size(len(roster.students), practice)
    whole = keys.of(roster.students)
    extras = teachers_files(exercises[scheme.exercise_code], settings, roster.students, whole, practice)
    handouts = cache(lambda code: Handouts(exercises[code], settings.token))
    made = Made(added=len(roster.students) - len(before), total=len(roster.students), notes=notes)
    made.restored = sum(not handout_path(folder, student.id).exists() for student in before)
    issued = ScratchFiles()
    for done, student in enumerate(roster.students, 1):
        issued[student.id] = handouts(keys.issued_as(student.id)).for_student(student, whole[student.id])
        progress("Making handouts", done, len(roster.students))
    _write(folder, settings, roster, issued, extras, made, progress)
    return made


def _enrol(folder: Path, settings: Settings, scheme: Scheme, roster: Roster, progress: Progress) -> list[str]:
    """Returns what is worth knowing about the new students' data."""
    keys = Keys(folder, scheme, progress)
    with reading(folder) as store:
        known, exercise = store.students(removed=True), store.exercise(scheme.exercise_code)
        has_practice = store.record(PracticeFile).made or (folder / PRACTICE).exists()
    ids = [student.id for student in merge_students(known, roster.students)[len(known) :]]
    check_size(len(known) + len(ids), True)
    drawn, notes = [], []
    if ids:
        source, issued = data_source(exercise), keys.of(known).values()
        practice = [practice_key(source, settings.seed, issued)] if has_practice else []
        drawn = source.draw(settings.seed, ids, chain(issued, practice), progress)
        notes = source.sharing_notes(chain(issued, drawn))
    with writing(folder) as store:
        store.put_students(take_in_roster(store, roster))
        store.set_removed((student.id for student in roster.students), False)
        store.add_handouts(scheme.exercise_code, dict(zip(ids, map(pack, drawn), strict=True)))
        if ids:
            store.forget_failed_verdicts()  # A file may have named one of them.
    return notes


def check_size(students: int, practice: bool) -> None:
    if students > MAX_STUDENTS:
        raise UserError(f"An assignment takes up to {MAX_STUDENTS:,} students. Split the class over several folders.")
    if not (students or practice):
        raise NobodyError("Say who the handouts are for.")


def teachers_files(
    exercise: Exercise, settings: Settings, students: Sequence[Student], keys: Mapping[str, Values], practice: bool
) -> dict[str, bytes]:
    files = {PRACTICE: practice_workbook(exercise, settings.seed, keys.values())} if practice else {}
    if students:
        files[ANSWER_KEY] = answer_key(exercise, students, keys)
    if len(students) > _LARGE_CLASS:
        gc.collect()  # The key's XML, 25 kB for each student, is held by a cycle that looks small to Python.
    return files


def handout_path(folder: Path, student_id: str) -> Path:
    return folder / "handouts" / f"{file_stem(student_id)}.xlsx"


def _write(
    folder: Path,
    settings: Settings,
    roster: Roster,
    handouts: Mapping[str, bytes],
    extras: Mapping[str, Content],
    made: Made,
    progress: Progress,
) -> None:
    for done, student in enumerate(roster.students, 1):
        if not (path := handout_path(folder, student.id)).exists():
            write_atomic(path, handouts[student.id])
        progress("Writing handouts", done, len(roster.students))
    if handouts:
        delivery = hand_out(roster, handouts, settings.name)
        extras = {**delivery.files, **extras}  # The key, which Excel may hold open, goes last.
        made.advice, made.steps = delivery.advice, delivery.steps
    if PRACTICE in extras:
        with writing(folder, class_changes=False) as store:
            store.put_record(PracticeFile(made=True))
    for name, content in extras.items():
        write_if_changed(folder / name, content)
    made.files = list(extras)
