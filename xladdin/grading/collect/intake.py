"""The files inside what the instructor points at: files, folders and zips."""

import io
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from xladdin.errors import UserError
from xladdin.files import ZIP_ERRORS
from xladdin.lms import is_lms_debris, member_name

MAX_FILE_BYTES = 20_000_000
MAX_INNER_FILES = 50
MAX_ZIP_DEPTH = 3
_TOO_LARGE = f"It is over {MAX_FILE_BYTES // 10**6} MB. Ask for the workbook without pictures or other additions."
_DEBRIS = ("~$", "._", ".~lock.", ".DS_Store", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True)
class Incoming:
    label: str
    origin: str
    modified: float
    content: bytes = b""
    problem: str = ""


def find_files(paths: Sequence[Path], folder: Path, is_ours: Callable[[str], bool]) -> list[tuple[Path, str]]:
    """Each file on disk and its label. The assignment's `folder` is searched around the names that are its own."""
    found: dict[Path, str] = {}
    folder = folder.resolve()
    for given in paths:
        if not given.exists():
            raise UserError(
                f"There is no file or folder {given}. Check the path, and put quotes around one with spaces."
            )
        root = given.resolve()
        holds_ours = folder.is_relative_to(root)
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            ours = holds_ours and folder in path.parents and is_ours(path.relative_to(folder).parts[0])
            if path.is_file() and not ours:
                found.setdefault(path, path.relative_to(root.parent).as_posix())
    return [(path, printable(label)) for path, label in found.items() if not _is_debris(label)]


def count_files(files: Sequence[tuple[Path, str]]) -> int:
    """About how many submissions there are, for the progress bar."""
    total = 0
    for path, label in files:
        try:
            if label.lower().endswith(".zip"):
                with zipfile.ZipFile(path) as archive:
                    total += sum(not _is_debris(name) for name in archive.namelist())
            else:
                total += 1
        except ZIP_ERRORS:
            total += 1
    return total


def read_files(files: Sequence[tuple[Path, str]]) -> Iterator[Incoming]:
    """Zips are read in memory; nothing in them is written to disk."""
    for path, label in files:
        origin = printable(str(path))
        try:
            with path.open("rb") as stream:
                yield from _read(stream, Incoming(label, origin, path.stat().st_mtime), depth=0)
        except OSError as error:
            yield Incoming(
                label, origin, 0, problem=f"It cannot be opened ({error.strerror}). Close it and grade again."
            )


def printable(name: str) -> str:
    """A file's name without the bytes that are not text."""
    return name.encode(errors="replace").decode()


def _is_debris(label: str) -> bool:
    *folders, name = label.split("/")
    return not name or "__MACOSX" in folders or name.startswith(_DEBRIS) or is_lms_debris(label)


def _read(stream: IO[bytes], file: Incoming, depth: int) -> Iterator[Incoming]:
    zipped = file.label.lower().endswith(".zip")
    try:
        if depth or not zipped:
            content = stream.read(MAX_FILE_BYTES + 1)
            if len(content) > MAX_FILE_BYTES:
                yield replace(file, problem=_TOO_LARGE)
                return
            if not zipped:
                yield replace(file, content=content)
                return
            stream = io.BytesIO(content)
        with zipfile.ZipFile(stream) as archive:
            names = set(archive.namelist())
            if "[Content_Types].xml" in names:
                stream.seek(0)
                yield replace(file, content=stream.read(MAX_FILE_BYTES))
            elif depth >= MAX_ZIP_DEPTH or (depth and len(names) > MAX_INNER_FILES):
                yield replace(
                    file, problem="This zip holds too many files or zips. Unpack it and grade the workbook in it."
                )
            elif names:
                yield from _members(archive, file, depth)
            else:
                yield replace(file, problem="The zip is empty. Ask for the workbook.")
    except ZIP_ERRORS:
        yield replace(file, problem="The zip is damaged or cut short. Download it, or ask for it, again.")


def _members(archive: zipfile.ZipFile, outer: Incoming, depth: int) -> Iterator[Incoming]:
    for member in archive.infolist():
        name = printable(member_name(member))
        file = Incoming(f"{outer.label}/{name}", f"{outer.origin}/{name}", time.mktime((*member.date_time, 0, 0, -1)))
        if _is_debris(file.label):
            continue
        try:
            # Other methods unpack a whole block at once, however little is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with archive.open(member) as stream:
                yield from _read(stream, file, depth + 1)
        except ZIP_ERRORS:
            problem = "It cannot be taken out of its zip, which is damaged or has a password. Unpack it and grade that."
            yield Incoming(file.label, file.origin, file.modified, problem=problem)
