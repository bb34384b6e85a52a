"""The commands that work on an assignment folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xladdin.cli.group import FOLDER, PATH, cli, progress_bar, say
from xladdin.cli.summary import list_changes, summarise
from xladdin.errors import UserError
from xladdin.phrases import counted

if TYPE_CHECKING:
    from xladdin.assignments.folder import AssignmentFolder
    from xladdin.lms import Roster

Command = TypeVar("Command", bound=Callable[..., None])
_DEADLINE = click.DateTime(["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"])
_MOST_NAMED = 10


def _roster_options(command: Command) -> Command:
    for field in ("section", "name", "id"):
        text = f"The roster's column of {field}s, where it is in doubt."
        command = click.option(f"--{field}-column", metavar="HEADER", help=text)(command)
    text = "A class list, or the LMS's own download. Give it twice to join two files."
    return click.option("--roster", "rosters", type=PATH, metavar="FILE", multiple=True, help=text)(command)


def _percent(text: str) -> float:
    from xladdin.spreadsheet.numbers import typed_numbers

    number = next(iter(typed_numbers(str(text).strip().removesuffix("%"))), None)
    if number is None or not 0 <= number <= 100:
        raise click.BadParameter("give a percent from 0 to 100, such as 10.")
    return number


def _roster(folder: Path, rosters: tuple[Path, ...], **columns: str | None) -> "Roster | None":
    from xladdin.lms import read_roster

    for path in rosters:
        if path.resolve().parent == (folder / "results" / "upload").resolve():
            raise UserError(f"{path} is the file that xladdin wrote for you to upload. Give a download from your LMS.")
    roster = read_roster(rosters, **columns) if rosters else None
    say(roster.notes if roster else ())
    return roster


def _open(path: Path) -> "AssignmentFolder":
    from xladdin.assignments.folder import AssignmentFolder

    return AssignmentFolder(path)


@contextmanager
def _telling_new_names(folder: Path) -> Iterator[None]:
    """A roster may give a known id to another person, who would then get that student's marks."""
    from xladdin.assignments.folder import AssignmentFolder
    from xladdin.lms import name_changes

    before = _open(folder).roster.students if AssignmentFolder.exists(folder) else []
    yield
    if before and (changes := name_changes(before, _open(folder).roster.students)):
        click.echo(f"The roster changes {counted(len(changes), 'name')}. Check that each is still the same person:")
        say(f"  {change}" for change in changes[:_MOST_NAMED])


@cli.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def demo(folder: Path) -> None:
    """Hand out, fill in and grade an exercise for a sample class."""
    from xladdin.demo import demo

    with progress_bar() as progress:
        published = demo(folder, progress)
    click.echo(f"A sample class got the handouts in {folder / 'handouts'}, and handed in {folder / 'submissions'}.")
    summarise(published, folder)


@cli.command()
@click.argument("template")
@click.option("--out", "folder", metavar="DIR", type=FOLDER, required=True, help="The assignment's folder.")
@_roster_options
@click.option("--count", type=click.IntRange(1, 20_000), metavar="N", help="Make numbered handouts, with no roster.")
@click.option("--seed", metavar="TEXT", help="The same seed gives the same data. The default is random.")
@click.option("--practice", is_flag=True, help="Write practice.xlsx, which checks itself and earns no marks.")
@click.option("--no-example", is_flag=True, help="Leave the worked example out, as for a test or an exam.")
def make(
    template: str, folder: Path, count: int | None, seed: str | None, practice: bool, no_example: bool, **roster: Any
) -> None:
    """Give each student a workbook with their own data.

    TEMPLATE is a shipped name (see `xladdin templates`), a .toml file, or an .xlsx from `xladdin new`. Run it again to
    add late students or to restore lost files; what was issued never changes.
    """
    from xladdin.assignments.folder import AssignmentFolder
    from xladdin.assignments.issuing import NobodyError
    from xladdin.assignments.students import numbered_roster

    if count and roster["rosters"]:
        raise UserError("--count is for a class with no roster. Give it or --roster, not both.")
    students = numbered_roster(count) if count else _roster(folder, **roster)
    try:
        with _telling_new_names(folder), progress_bar() as progress:
            made = AssignmentFolder.make(
                folder, template, students, seed=seed, practice=practice, example=not no_example, progress=progress
            )
    except NobodyError as error:
        raise UserError(f"{error} Give --roster FILE, or --count N for numbered handouts.") from None
    say(f"Note: {note}" for note in made.notes)
    if made.total:
        restored = f", and restored {made.restored}" if made.restored else ""
        click.echo(
            f"Made {counted(made.added, 'new handout')}{restored}. {folder / 'handouts'} has {made.total} in all."
        )
        click.echo(f"The key is {folder / 'answer-key.xlsx'}. Do not show students that file or assignment.sqlite.")
    if practice:
        click.echo(f"Share {folder / 'practice.xlsx'} with the whole class. It checks itself, and earns no marks.")
    say(made.advice)
    if made.total:
        click.echo(f'When the work is in, run: xladdin grade "{folder}" SUBMISSIONS')


@cli.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
def remove(folder: Path, ids: tuple[str, ...]) -> None:
    """Take students who were added by mistake out of the class."""
    assignment = _open(folder)
    assignment.remove_students(ids)
    click.echo(
        f"Removed {counted(len(ids), 'student')}. To bring them back, give `xladdin make` a roster that lists them."
    )
    if assignment.state().files:
        _publish(assignment)


@cli.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1)
@_roster_options
@click.option(
    "--review", "reviews", type=PATH, metavar="FILE", multiple=True, help="An assistant's copy of review.xlsx."
)
@click.option("--grade-column", metavar="HEADER", help="The column of the LMS's file that takes the marks.")
@click.option("--solutions/--no-solutions", default=None, help="Put the worked solution into each student's feedback.")
@click.option("--marked-copies/--no-marked-copies", default=None, help="Return each workbook with a sheet of marks.")
@click.option(
    "--late-penalty", type=_percent, metavar="PERCENT", help="Take this percent of the maximum off for each day late."
)
@click.option(
    "--deadline",
    type=_DEADLINE,
    metavar='"YYYY-MM-DD HH:MM"',
    help="When the work was due, if the LMS's files do not say.",
)
@click.option("--overwrite-marks", is_flag=True, help="This once, replace marks that a teacher typed into the LMS.")
@click.option("--go-back", is_flag=True, help="Use this --roster though you have given a later download since.")
def grade(
    folder: Path,
    paths: tuple[Path, ...],
    reviews: tuple[Path, ...],
    overwrite_marks: bool,
    go_back: bool,
    **options: Any,
) -> None:
    """Mark submissions: files, folders or zips.

    Earlier batches keep their marks, and settings are remembered. With no PATH, it only applies what you typed in
    review.xlsx.
    """
    assignment = _open(folder)
    settings = {
        name: options.pop(name) for name in ("grade_column", "solutions", "marked_copies", "late_penalty", "deadline")
    }
    if not paths:
        _need_files(assignment)
    if roster := _roster(folder, **options):
        _update_roster(assignment, roster, go_back)
    if paths:
        with progress_bar() as progress:
            assignment.add_submissions(paths, progress)
    if reviews:
        say(assignment.read_reviews(reviews))
    _publish_with(assignment, settings, overwrite_marks)


def _update_roster(assignment: "AssignmentFolder", roster: "Roster", go_back: bool) -> None:
    if not go_back and assignment.is_earlier_download(roster):
        click.echo("That roster is an earlier download. The marks still go into the latest, unless you add --go-back.")
    with _telling_new_names(assignment.path):
        new = assignment.update_roster(roster, go_back=go_back)
    if new:
        click.echo(
            f"The roster has {counted(len(new), 'student')} with no handout, such as {new[0].id}."
            " To add them, run `xladdin make` again."
        )


def _publish_with(assignment: "AssignmentFolder", settings: dict[str, Any], overwrite_marks: bool) -> None:
    """Settings are remembered once the files are read, and a column only if the LMS's file has it."""
    from xladdin.lms import ColumnError

    earlier_column = assignment.settings.grade_column
    assignment.configure(**settings)
    with progress_bar() as progress:
        published = assignment.write_results(overwrite_marks=overwrite_marks, progress=progress)
    if settings["grade_column"] and isinstance(published.failure, ColumnError):
        assignment.configure(grade_column=earlier_column or "")
    summarise(published, assignment.path)


def _need_files(assignment: "AssignmentFolder") -> None:
    if not assignment.has_work():
        raise UserError(
            f"Nothing in {assignment.path} is marked yet. Run `xladdin grade` with the folder, then the submissions."
        )


@cli.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("template")
@click.option("--dry-run", is_flag=True, help="Only list the marks that would change.")
def revise(folder: Path, template: str, dry_run: bool) -> None:
    """Mark again by a corrected template.

    Formulas, tolerances, marks, feedback and wording may change. The students' data and your decisions are kept.
    """
    assignment = _open(folder)
    with progress_bar() as progress:
        revision = assignment.revise(template, dry_run=dry_run, progress=progress)
    say(revision.notes)
    if not revision.is_new:
        click.echo(f"{template} is the exercise that {folder} has already.")
    elif revision.questions:
        click.echo(f"Marked differently: {', '.join(revision.questions)}.")
    if revision.decisions:
        click.echo("These decisions of yours are on those questions. They still apply, so check them:")
        say(f"  {decision.describe()}" for decision in revision.decisions)
    if revision.files_needed:
        click.echo(
            "An earlier release did not keep these files. Their revised questions wait until you grade them again:"
        )
        say(f"  {one.student_id}: {one.file.label}" for one in revision.files_needed)
    if not revision.changes:
        click.echo("No mark would change." if dry_run else "No mark changes.")
    if dry_run:
        list_changes(revision.changes, "would change")
        click.echo("Nothing was changed. Leave --dry-run out to apply it.")
    elif assignment.has_work():
        _publish(assignment)


def _publish(assignment: "AssignmentFolder") -> None:
    with progress_bar() as progress:
        published = assignment.write_results(progress=progress)
    summarise(published, assignment.path)


@cli.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def report(folder: Path) -> None:
    """Write one page on how the class did."""
    assignment = _open(folder)
    _need_files(assignment)
    say(assignment.read_reviews())
    click.echo(f"Open {assignment.write_report()} in a browser. It needs no internet.")
