"""Taking dropped files in as an exercise of the course, or as the correction of one."""

import re
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from xladdin.app.course import Course
from xladdin.errors import UserError
from xladdin.exercises.sources import load_exercise
from xladdin.spreadsheet.package import Package, PackageError

_SOLVED = re.compile(r"[ ._-]+(?:solved|solutions?|answers|key)$", re.IGNORECASE)
"""Students see an exercise's name in the name of their handout."""


def take_in(course: Course, dropped: Sequence[Path], blank: Path | None) -> tuple[Path, Sequence[str]]:
    """A solved workbook, a template, or a workbook that has its `xladdin` sheet. Gives its new path, and notes."""
    from xladdin.exercises.workbook.creating import new_exercise

    main = main_file(dropped)
    target = course.new_exercise(_SOLVED.sub("", main.stem) or main.stem, ".toml" if _is_template(main) else ".xlsx")
    try:
        if not (_is_template(main) or has_plan(main)):
            if len(dropped) > 1:
                raise UserError("Drop one solved workbook here, and its version for students in the other box.")
            return target, new_exercise(target, main, blank).notes
        if blank:
            shutil.copy(blank, main.parent)
        load_exercise(template_name(main))
        shutil.copytree(main.parent, target.parent)
        (target.parent / main.name).rename(target)
    except BaseException:
        shutil.rmtree(target.parent, ignore_errors=True)
        raise
    return target, ()


def main_file(dropped: Sequence[Path]) -> Path:
    """The exercise among the files that go with it."""
    return next(filter(_is_template, dropped), None) or next(filter(has_plan, dropped), dropped[0])


def template_name(path: Path) -> str:
    """What to give the layer below for an exercise's file. A template may read only the data files beside it."""
    for name in _data_files(path) if _is_template(path) else ():
        named = PureWindowsPath(name)
        is_beside = not named.anchor and ".." not in named.parts
        if not (is_beside and (path.parent / name).is_file()):
            raise UserError(
                f"{path.name} reads the data file {name}. Name it in the template without its folder,"
                " and drop the two files together."
            )
    return str(path)


def _data_files(path: Path) -> Iterator[str]:
    with suppress(ValueError):  # Loading it gives the proper message.
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("data")
        for table in tables if isinstance(tables, list) else ():
            if isinstance(table, dict) and isinstance(table.get("file"), str):
                yield table["file"]


def _is_template(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def has_plan(path: Path) -> bool:
    from xladdin.exercises.workbook.plan import SHEET

    with suppress(PackageError):
        return SHEET in Package(path.read_bytes()).sheet_names
    return False
