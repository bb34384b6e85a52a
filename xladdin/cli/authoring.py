"""The commands for writing an exercise."""

from pathlib import Path

import click

from xladdin.cli.group import PATH, cli, progress_bar, say
from xladdin.errors import UserError
from xladdin.phrases import counted

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@cli.command()
def templates() -> None:
    """List the exercises that come with xladdin."""
    from xladdin.authoring.catalogue import listing

    say(f"{name:<19}{summary}" for name, summary in listing().items())
    click.echo("\nUse one with `xladdin make NAME`, or copy it to edit with `xladdin new NAME`.")


@cli.command()
@click.argument("name")
@click.option("--from", "source", metavar="SOURCE", help="Your solved workbook, or a template.  [default: given-table]")
@click.option("--blank", type=PATH, metavar="STARTER.xlsx", help="Your workbook's version for students.")
@click.option("--vary", multiple=True, metavar="RANGE", help="Cells that differ for each student. Repeat it for more.")
def new(name: str, source: str | None, blank: Path | None, vary: tuple[str, ...]) -> None:
    """Start an exercise from your own solved workbook, or from a template.

    A workbook becomes NAME.xlsx, and a template NAME.toml. A shipped NAME is copied to my-NAME.toml.
    """
    if source and source.lower().endswith(_WORKBOOKS):
        from xladdin.exercises.workbook.creating import new_exercise

        target = Path(name if name.lower().endswith(".xlsx") else f"{name}.xlsx")
        say(new_exercise(target, Path(source), blank, vary).lines())
        return
    if blank or vary or name.lower().endswith(_WORKBOOKS):
        raise UserError("Give your solved workbook with --from, as in: xladdin new lab2 --from solved.xlsx")
    from xladdin.authoring.catalogue import copy_template

    path = copy_template(name, source)
    click.echo(f'Edit {path} in a text editor, then run: xladdin check "{path}"')


@cli.command()
@click.argument("template")
def check(template: str) -> None:
    """Try an exercise on many sets of data, and grade its own solution."""
    from xladdin.authoring import checking
    from xladdin.exercises.sources import load_exercise

    with progress_bar() as progress:
        checked = checking.check(load_exercise(template), progress)
    say(f"Note: {note}" for note in checked.notes)
    say(checked.problems)
    if checked.problems:
        problems = counted(len(checked.problems), "problem")
        raise UserError(f"{template} has {problems}. Fix what is listed and check again.")
    say(filter(None, [f"{template} passed the check.", checked.capacity, "Next: xladdin make."]))
