"""The SQLite file of an assignment folder: its tables, its transactions, and noticing that it is lost or too old."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from xladdin.errors import DISK_FULL, BusyError, UserError
from xladdin.files import FileInUseError, read_if_there, write_atomic

FORMAT = 2
STORE = "assignment.sqlite"
MARKER = "assignment.json"
"""Says the format, so that an older release leaves the folder alone, and how far the store had got."""
LOCK = ".xladdin-lock"
SECONDS_TO_WAIT = 15.0

_TABLES = """
CREATE TABLE revision (changes INTEGER NOT NULL, class_changes INTEGER NOT NULL);
INSERT INTO revision VALUES (0, 0);
CREATE TABLE records (name TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE exercises (code TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, body BLOB NOT NULL, removed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE handouts (student TEXT PRIMARY KEY, exercise TEXT NOT NULL, inputs BLOB NOT NULL);
CREATE TABLE files (key TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE contents (digest TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE decisions (body BLOB NOT NULL);
CREATE TABLE editions (code TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE exports (student TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (student, body));
CREATE TABLE published_marks (student TEXT NOT NULL, body BLOB NOT NULL);
CREATE TABLE schemes (exercise TEXT, release TEXT, body BLOB NOT NULL, PRIMARY KEY (exercise, release));
CREATE TABLE keys (scheme TEXT NOT NULL, student TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (scheme, student));
CREATE TABLE verdicts (
    digest TEXT NOT NULL, scheme TEXT NOT NULL, exercise TEXT NOT NULL, retry INTEGER NOT NULL, body BLOB NOT NULL,
    PRIMARY KEY (digest, scheme)
);
"""


class ChangeCounts(NamedTuple):
    """Counts of the transactions: all of them, and those that changed students, files, verdicts or settings."""

    changes: int
    class_changes: int


class FolderMarker(msgspec.Struct):
    format: int
    changes: int = 0


def exists(folder: Path) -> bool:
    return (folder / MARKER).exists() or (folder / STORE).exists()


def read_marker(folder: Path) -> FolderMarker | None:
    """None where it is lost or damaged."""
    try:
        return msgspec.json.decode(read_if_there(folder / MARKER) or b"", type=FolderMarker)
    except msgspec.DecodeError:
        return None


def write_marker(folder: Path, changes: int) -> None:
    write_atomic(folder / MARKER, msgspec.json.encode(FolderMarker(FORMAT, changes)))


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """SQLite's default journal is kept, because its write-ahead log does not work on a network drive."""
    try:
        with closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT, isolation_level=None)) as connection:
            yield connection
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise _explained(path, error) from None


def _explained(path: Path, error: Exception) -> UserError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_FULL"):
        return UserError(DISK_FULL)
    if name.startswith("SQLITE_BUSY"):
        return BusyError(f"Another program is using {path}. Close it and try again.")
    if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return UserError(f"Cannot use {path} ({error}). Check that the disk is not full, and that you may write there.")
    return UserError(f"{path} is damaged ({error}). Put it back from a backup.")


def change_counts(connection: sqlite3.Connection) -> ChangeCounts:
    return ChangeCounts(*connection.execute("SELECT * FROM revision").fetchone())


@contextmanager
def creating(folder: Path) -> Iterator[sqlite3.Connection]:
    """A new store, which appears whole or not at all."""
    draft = folder / f".{STORE}.tmp"
    draft.unlink(missing_ok=True)
    try:
        with connected(draft) as connection:
            connection.executescript(f"PRAGMA journal_mode = MEMORY; PRAGMA user_version = {FORMAT}; BEGIN; {_TABLES}")
            yield connection
            connection.execute("COMMIT")
        draft.replace(folder / STORE)
    finally:
        draft.unlink(missing_ok=True)
    write_marker(folder, 0)


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view, whatever other processes do."""
    with connected(_existing(folder)) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def writing(folder: Path, *, class_changes: bool) -> Iterator[sqlite3.Connection]:
    """One transaction. Keep it short: other processes wait for it."""
    with connected(_existing(folder)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection
        if not connection.total_changes:
            return
        connection.execute(
            "UPDATE revision SET changes = changes + 1, class_changes = class_changes + ?", [class_changes]
        )
        changes = change_counts(connection).changes
        connection.execute("COMMIT")
    with suppress(FileInUseError):  # A marker that lags behind does no harm.
        write_marker(folder, changes)


def _existing(folder: Path) -> Path:
    if not (folder / STORE).is_file():
        raise UserError(
            f"{folder / STORE} is gone, with the students' data and the earlier marks. Put it back from a backup."
        )
    return folder / STORE


def check_store(folder: Path, marker: FolderMarker | None) -> None:
    """Refuse a store that is older than the rest of its folder, or newer than this release."""
    with reading(folder) as connection:
        (stored_format,) = connection.execute("PRAGMA user_version").fetchone()
        if stored_format > FORMAT:
            raise newer_release(folder)
        changes = change_counts(connection).changes
    if marker is None:
        write_marker(folder, changes)
    elif marker.changes > changes:
        raise UserError(
            f"{folder / STORE} is an older copy than the rest of its folder, so it lacks later marks and decisions."
            f" Put the newest copy back. To go on with this one all the same, delete {MARKER}."
        )


def newer_release(folder: Path) -> UserError:
    return UserError(f"{folder} was written by a newer xladdin. Upgrade xladdin to open it.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other slow steps out of the folder. The system frees the lock when a process is killed."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=SECONDS_TO_WAIT)
    except Timeout:
        raise BusyError(f"Another xladdin is working on {folder}. Let it finish, then try again.") from None
    try:
        yield
    finally:
        lock.release()
