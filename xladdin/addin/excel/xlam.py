"""Building xladdin.xlam from the installed xlwings' add-in template, and reading one back."""

import ctypes
import re
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from pyopenvba import ExcelFile  # type: ignore[import-untyped]

from xladdin.addin.excel import vba
from xladdin.errors import UserError

NAME = "xladdin.xlam"


def template() -> Path:
    """Found without importing xlwings, which on Windows ends every Excel that has no window when Python exits."""
    return Path(str(distribution("xlwings").locate_file("xlwings/quickstart_addin.xlam")))


def xlwings_module() -> str:
    """xlwings' own VBA, as the template has it."""
    with ExcelFile(template()) as book:
        return str(book.vba_modules().get("xlwings", ""))


def dll_folder() -> Path:
    """Where pip put xlwings' DLLs; conda keeps no list of them, and puts them beside Python."""
    dlls = (file for file in distribution("xlwings").files or () if file.match("xlwings64-*.dll"))
    return next((Path(file.locate()).resolve().parent for file in dlls), Path(sys.prefix))


def startable_python() -> Path:
    """This Python, without a console window, by a path that xlwings' DLL can start."""
    python = Path(sys.executable)
    if python.with_name("pythonw.exe").exists():
        python = python.with_name("pythonw.exe")
    if not _survives_the_dll(str(python)):
        python = _short_path(python)
    if not _survives_the_dll(str(python)):
        raise UserError(
            f"Excel cannot start the Python at {sys.executable}, because of a character in that path. "
            r"Install xladdin in a folder with a plain name, such as C:\xladdin."
        )
    return python


def _survives_the_dll(path: str) -> bool:
    """The DLL takes its command in the system's code page, and expands $(...) in it."""
    if sys.platform == "win32" and path.encode("mbcs", "replace").decode("mbcs") != path:
        return False
    return "$(" not in path


def _short_path(path: Path) -> Path:
    """The path with its folders' old 8.3 names, where the disk keeps them."""
    short = ctypes.create_unicode_buffer(1024)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetShortPathNameW(str(path.parent), short, len(short))
    return Path(short.value or path.parent, path.name)


def build_xlam() -> bytes:
    """An add-in that calls this Python."""
    bridge = vba.bridge(xlwings_module(), startable_python(), dll_folder())
    with ExcelFile(template()) as book, tempfile.TemporaryDirectory() as folder:
        project = book.vba_project()
        for name in book.module_names():
            if re.fullmatch(r"ThisWorkbook|Sheet\d+", name):
                book.set_module(name, "")
            else:
                project.delete_module(name)
        book.set_module("ThisWorkbook", bridge.replace("\n", "\r\n"))
        project.add_module("XladdinFunctions", vba.wrappers().replace("\n", "\r\n"))
        book.save(Path(folder, NAME))
        return Path(folder, NAME).read_bytes()


def read_bridge(path: Path) -> str:
    """The VBA that says which xladdin, Python and xlwings an add-in was built for."""
    with ExcelFile(path) as book:
        return str(book.get_module("ThisWorkbook"))
