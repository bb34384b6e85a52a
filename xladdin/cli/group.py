"""The group that every command joins, and what the commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from xladdin import __version__
from xladdin.errors import UserError
from xladdin.progress import Progress, silent

PATH = click.Path(path_type=Path)
FOLDER = click.Path(path_type=Path, file_okay=False)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xladdin")
def cli() -> None:
    """Diagnostic-test and rater-agreement statistics in Excel: cell functions, handouts and grading."""


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


def message_for(error: UserError) -> str:
    """Messages name no option, since the app shows them too. An error about a roster's column has a `field`."""
    field = getattr(error, "field", None) if hasattr(error, "candidates") else None
    return f"{error} Use --{field}-column." if field else str(error)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar for each stage in turn, where a person is watching."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    with tqdm(leave=False, delay=0.3) as bar:

        def show(stage: str, done: int, total: int) -> None:
            if (stage, total) != (bar.desc, bar.total):
                bar.desc = stage
                bar.reset(total)
            bar.update(done - bar.n)

        yield show
