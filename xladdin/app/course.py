"""A course folder: its assignments, and the instructor's own exercises. Every path that the app uses starts here."""

import re
import threading
from contextlib import suppress
from pathlib import Path

from xladdin.assignments.folder import AssignmentFolder
from xladdin.errors import UserError
from xladdin.exercises.sources import shipped_exercises
from xladdin.phrases import free_name, natural_order
from xladdin.spreadsheet.text import tidy

EXERCISES = "exercises"
_LONGEST_NAME = 60
_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]+|[. ]+$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I)


def safe_name(text: str) -> str:
    """A name for one file or folder that every system accepts, as close to the text as it can be."""
    return _NOT_IN_A_NAME.sub("_", text) or "_"


class Course:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.work = self.folder / ".xladdin-app"
        self.log = self.work / "errors.log"
        self.exercises = self.folder / EXERCISES
        self._open: dict[Path, AssignmentFolder] = {}
        self._guard = threading.Lock()

    def contains(self, path: Path) -> bool:
        """False also for a link that leads out of the course."""
        return path.resolve().is_relative_to(self.folder)

    def assignments(self) -> dict[str, Path]:
        """By name, with Lab 2 before Lab 10. The course folder may be an assignment itself."""
        inside = sorted(self.folder.iterdir(), key=lambda path: natural_order(path.name))
        return {path.name: path for path in [self.folder, *inside] if self._is_assignment(path)}

    def _is_assignment(self, path: Path) -> bool:
        with suppress(PermissionError):  # Windows keeps closed folders, such as My Music, among the documents.
            return path.is_dir() and self.contains(path) and AssignmentFolder.exists(path)
        return False

    def open(self, path: Path) -> AssignmentFolder:
        """One object for each folder, since it remembers what it has worked out."""
        with self._guard:
            if path not in self._open:
                self._open[path] = AssignmentFolder(path)
            return self._open[path]

    def close(self, path: Path) -> None:
        """Forget a folder that is gone, so that a new one in its place is read afresh."""
        self._open.pop(path, None)

    def new_assignment(self, name: str) -> Path:
        """Where an assignment of this name would go."""
        name = tidy(name)
        if not name or len(name) > _LONGEST_NAME:
            raise UserError(f"Give the assignment a name of up to {_LONGEST_NAME} characters, such as Lab 1.")
        if safe_name(name) != name or name.casefold() == EXERCISES:
            raise UserError(f'A folder cannot be called {name}. Choose another name, without / \\ : * ? " < > or |.')
        if name.casefold() in self._names_in_use():
            raise UserError(f"The course already has something called {name}. Choose another name.")
        self.close(self.folder / name)
        return self.folder / name

    def free_name(self, wanted: str) -> str:
        return free_name(safe_name(tidy(wanted)[: _LONGEST_NAME - 4].strip()), self._names_in_use(), " {}")

    def _names_in_use(self) -> set[str]:
        """A try that failed leaves at most hidden files, and does not use the name up."""
        used = (
            path for path in self.folder.iterdir() if not path.is_dir() or path.is_symlink() or any(path.glob("[!.]*"))
        )
        return {name.casefold() for name in (*(path.name for path in used), *self.assignments())}

    def own_exercises(self) -> dict[str, Path]:
        """By name, the newest first. Each has a folder, for the blank version or the data files that go with it."""
        paths = [
            folder / f"{folder.name}{suffix}" for folder in self.exercises.glob("*") for suffix in (".xlsx", ".toml")
        ]
        found = [path for path in paths if path.is_file() and self.contains(path)]
        return {path.stem: path for path in sorted(found, key=lambda path: -path.stat().st_mtime)}

    def new_exercise(self, stem: str, suffix: str) -> Path:
        taken = [*shipped_exercises(), *(path.name for path in self.exercises.glob("*"))]
        stem = free_name(safe_name(stem[:_LONGEST_NAME]).replace(".", "-"), taken, "-{}")
        return self.exercises / stem / f"{stem}{suffix}"

    def exercise_file(self, name: str) -> Path | None:
        return shipped_exercises().get(name) or self.own_exercises().get(name)
