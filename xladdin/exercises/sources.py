"""The two sources of an exercise. No other module needs to know which one it was."""

from pathlib import Path

from xladdin.errors import UserError
from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Exercise

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the templates inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


def shipped_exercises() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def exercise_path(name: str) -> Path:
    """The file that a shipped name or a path stands for."""
    path = shipped_exercises().get(name, Path(name))
    if not path.is_file():
        raise UserError(
            f"There is no template {name}. Give a .toml or .xlsx file, or one of: {', '.join(shipped_exercises())}."
        )
    return path


def load_exercise(name: str, *, example: bool = True, corrects: Exercise | None = None) -> Exercise:
    """Compile a shipped exercise or a file. Without `example`, its handout has no worked example.

    Giving the exercise that it `corrects` can save time.
    """
    path = exercise_path(name)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from xladdin.exercises.workbook.compiling import compile_workbook

        return compile_workbook(path)
    from xladdin.exercises.toml.compiling import compile_file

    return compile_file(path, example=example, corrects=corrects)


def data_source(exercise: Exercise) -> DataSource:
    if exercise.source == "workbook":
        from xladdin.exercises.workbook.varying import WorkbookData

        return WorkbookData(exercise)
    from xladdin.exercises.toml.drawing import TemplateData

    return TemplateData(exercise)
