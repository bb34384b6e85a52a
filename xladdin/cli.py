"""The command line: arguments and printing. Each command imports its work late, so that help is quick."""

import io
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xladdin import __version__
from xladdin.errors import UserError

if TYPE_CHECKING:
    from xladdin.grading.publishing import Graded
    from xladdin.lms import Roster

Command = TypeVar("Command", bound=Callable[..., None])
_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(path_type=Path, file_okay=False)


def main() -> None:
    """Run a command. A mistake of the user's gets one line and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(cli(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return
    except click.UsageError as error:
        message = f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'xladdin'} --help`."
    except UserError as error:
        message = str(error)
    except OSError as error:
        message = (
            f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
            " Check the path, and that it is not open."
        )
    except click.Abort:
        click.echo("Stopped. Run the command again to finish.", err=True)
        sys.exit(130)
    click.echo(f"Error: {' '.join(message.splitlines())}", err=True)
    sys.exit(2)


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _roster_options(command: Command) -> Command:
    for field in ("section", "name", "id"):
        text = f"The roster's column of {field}s, where it is in doubt."
        command = click.option(f"--{field}-column", metavar="HEADER", help=text)(command)
    text = "A class list, or the LMS's own download. Give it twice to join two files."
    return click.option("--roster", "rosters", type=_PATH, metavar="FILE", multiple=True, help=text)(command)


def _roster(rosters: tuple[Path, ...], **columns: str | None) -> "Roster | None":
    from xladdin.lms import read_roster

    roster = read_roster(rosters, **columns) if rosters else None
    _say(roster.notes if roster else ())
    return roster


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xladdin")
def cli() -> None:
    """Diagnostic-test and rater-agreement statistics in Excel: cell functions, handouts and grading."""


@cli.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def demo(folder: Path) -> None:
    """Hand out, fill in and grade an exercise for a sample class."""
    from xladdin.demo import demo

    graded = demo(folder)
    click.echo(f"A sample class got the handouts in {folder / 'handouts'}, and handed in {folder / 'submissions'}.")
    _summarise(graded, folder)


@cli.command()
@click.argument("template")
@click.option("--out", "folder", metavar="DIR", type=_FOLDER, required=True, help="The assignment's folder.")
@_roster_options
@click.option("--count", type=click.IntRange(1, 20_000), metavar="N", help="Make numbered handouts, with no roster.")
@click.option("--seed", metavar="TEXT", help="The same seed gives the same data. The default is random.")
@click.option("--practice", is_flag=True, help="Write practice.xlsx, which checks itself and earns no marks.")
def make(template: str, folder: Path, count: int | None, seed: str | None, practice: bool, **roster: Any) -> None:
    """Give each student a workbook with their own data.

    TEMPLATE is a shipped name (see `xladdin templates`) or a .toml file. Run it again to add late students or to
    restore lost files; what was issued never changes.
    """
    from xladdin.exercises.issuing import make, numbered_roster

    if count and roster["rosters"]:
        raise UserError("--count is for a class with no roster. Give it or --roster, not both.")
    made = make(template, numbered_roster(count) if count else _roster(**roster), folder, seed, practice)
    if made.total:
        restored = f", and restored {made.restored}" if made.restored else ""
        click.echo(
            f"Made {_count(made.added, 'new handout')}{restored}. {folder / 'handouts'} has {made.total} in all."
        )
        click.echo(f"The key is {folder / 'answer-key.xlsx'}. Keep it and assignment.json from the students.")
    if practice:
        click.echo(f"Share {folder / 'practice.xlsx'} with the whole class. It checks itself, and earns no marks.")
    _say(made.advice)
    if made.total:
        click.echo(f'When the work is in, run: xladdin grade "{folder}" SUBMISSIONS')


@cli.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.argument("paths", metavar="PATH...", type=_PATH, nargs=-1)
@_roster_options
@click.option("--grade-column", metavar="HEADER", help="The column of the LMS's file that takes the marks.")
@click.option("--solutions", is_flag=True, help="Put the worked solution into each student's feedback.")
def grade(folder: Path, paths: tuple[Path, ...], grade_column: str | None, solutions: bool, **roster: Any) -> None:
    """Mark submissions: files, folders or zips.

    Earlier batches keep their marks. With no PATH, it only applies what you typed in review.xlsx.
    """
    from xladdin.grading.commands import grade

    _summarise(grade(folder, paths, roster=_roster(**roster), grade_column=grade_column, solutions=solutions), folder)


def _summarise(graded: "Graded", folder: Path) -> None:
    students = graded.students
    click.echo(
        f"{_count(len(graded.results), 'student')}: {students['graded']} graded,"
        f" {students['review']} waiting for review,"
        f" {students['missing']} missing."
    )
    if skipped := sum(file.status == "skipped" for file in graded.files):
        click.echo(f"{_count(skipped, 'file')} skipped; files.csv says why.")
    click.echo(f"The gradebook, the feedback and report.html are in {folder / 'results'}.")
    _say(graded.notes)
    answers = sum(line.points is None for result in graded.results if result.entry for line in result.lines)
    files = sum(file.status == "review" for file in graded.files)
    if answers or files:
        waiting = " and ".join(_count(n, thing) for n, thing in ((answers, "answer"), (files, "file")) if n)
        click.echo(f'Next: decide {waiting} in {folder / "review.xlsx"}, save it, and run: xladdin grade "{folder}"')
    _say(graded.advice)
    if graded.failure:
        raise UserError(graded.failure)
    if not (answers or files or graded.advice):
        click.echo("Next: pass on the feedback pages. To change a mark, type it in review.xlsx and grade again.")


@cli.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def report(folder: Path) -> None:
    """Write one page on how the class did."""
    from xladdin.grading.commands import report

    click.echo(f"Open {report(folder)} in a browser. It needs no internet.")


@cli.command()
def templates() -> None:
    """List the exercises that come with xladdin."""
    from xladdin.authoring import listing

    _say(f"{name:<19}{summary}" for name, summary in listing().items())
    click.echo("\nUse one with `xladdin make NAME`, or copy it to edit with `xladdin new NAME`.")


@cli.command()
@click.argument("name")
@click.option("--from", "source", metavar="TEMPLATE", help="The template to start from.  [default: given-table]")
def new(name: str, source: str | None) -> None:
    """Copy a template to edit.

    A shipped NAME is copied to my-NAME.toml; any other NAME becomes NAME.toml.
    """
    from xladdin.authoring import copy_template

    path = copy_template(name, source)
    click.echo(f'Edit {path} in a text editor, then run: xladdin check "{path}"')


@cli.command()
@click.argument("template")
def check(template: str) -> None:
    """Try a template on many draws, and grade its own solution."""
    from xladdin.authoring import DRAWS, check

    checked = check(template)
    _say(f"Note: {note}" for note in checked.notes)
    _say(checked.problems)
    if checked.problems:
        raise UserError(
            f"{template} has {_count(len(checked.problems), 'problem')}. Mend what is listed and check again."
        )
    click.echo(f"{template} passed {DRAWS} draws, and its own solution earns full marks. Next: xladdin make.")


@cli.group()
def addin() -> None:
    """Put the cell functions into Excel and LibreOffice."""


@addin.command()
def install() -> None:
    """Install the functions where Excel and LibreOffice load them."""
    from xladdin.addin.commands import install

    _say(install())


@addin.command()
def remove() -> None:
    """Undo the install."""
    from xladdin.addin.commands import remove

    _say(remove())


@addin.command()
def doctor() -> None:
    """Look for the usual causes of failure, and name the mend."""
    from xladdin.addin.commands import doctor

    healthy, lines = doctor()
    _say(lines)
    if not healthy:
        raise UserError("The functions will not work yet. Mend what is listed and run the doctor again.")


@addin.command()
@click.option("--out", "folder", metavar="DIR", type=_FOLDER, required=True, help="Where the files go.")
def build(folder: Path) -> None:
    """Write the add-ins, the portable workbook and the tour."""
    from xladdin.addin.commands import build

    _say(build(folder))
