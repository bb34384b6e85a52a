"""What the commands print once the results are written."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xladdin.cli.group import message_for, say
from xladdin.errors import UserError
from xladdin.phrases import all_of, counted

if TYPE_CHECKING:
    from xladdin.assignments.mark_changes import MarkChange
    from xladdin.assignments.publishing import Published


def list_changes(changes: Sequence["MarkChange"], verb: str) -> None:
    if changes:
        click.echo("\n  ".join([f"{counted(len(changes), 'mark')} {verb}:", *map(str, changes)]))


def summarise(published: "Published", folder: Path) -> None:
    students = Counter(result.status for result in published.results)
    list_changes(published.changes, "changed")
    click.echo(
        f"{counted(len(published.results), 'student')}: {students['graded']} graded,"
        f" {students['review']} waiting for review, {students['missing']} missing."
    )
    if skipped := sum(one.status == "skipped" for one in published.files):
        click.echo(f"{counted(skipped, 'file')} skipped; files.csv says why.")
    click.echo(f"The gradebook, the feedback and report.html are in {folder / 'results'}.")
    say(published.notes)
    for name in published.stray_copies:
        click.echo(
            f'{name} looks like a copy of review.xlsx, and was not read. To read it, add: --review "{folder / name}"'
        )
    if published.needs_deadline:
        click.echo('To see which work is late, add: --deadline "YYYY-MM-DD HH:MM"')
    if waiting := _waiting(published):
        click.echo(f'Next: decide {waiting} in {folder / "review.xlsx"}, save it, and run: xladdin grade "{folder}"')
    say(published.delivery.advice)
    if published.delivery.kept:
        click.echo("To replace the marks that a teacher typed, grade again with --overwrite-marks.")
    if published.failure:
        raise UserError(message_for(published.failure))
    if not (waiting or published.delivery.advice):
        click.echo(
            "Next: send each student their feedback page. To change a mark, type it in review.xlsx and grade again."
        )


def _waiting(published: "Published") -> str:
    counts = {
        "answer": sum(line.points is None for result in published.results if result.file for line in result.lines),
        "total": sum(bool(result.waiting) for result in published.results),
        "file": sum(one.status == "review" for one in published.files),
    }
    return all_of([counted(number, thing) for thing, number in counts.items() if number])
