"""What `xladdin addin` does. Each command returns the lines to print."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from xladdin.addin import tour
from xladdin.addin.calc import installation as calc
from xladdin.addin.calc import oxt
from xladdin.addin.excel import installation as excel
from xladdin.addin.excel import xlam
from xladdin.errors import UserError
from xladdin.files import write_atomic


class Host(Protocol):
    """A spreadsheet program that can take an add-in."""

    PROGRAM: str

    def is_here(self) -> bool: ...
    def install(self) -> str: ...
    def remove(self) -> bool: ...
    def faults(self) -> list[str]: ...


_NO_HOST = (
    "The add-ins need Excel for Windows or LibreOffice, and neither is here. For Excel on a Mac or on the web, "
    "run 'xladdin addin build --out DIR' and open xladdin-portable.xlsx."
)


def _hosts() -> list[Host]:
    hosts: list[Host] = [excel, calc]
    return [host for host in hosts if host.is_here()]


def _in_each_host(work: Callable[[Host], str]) -> list[str]:
    """One program's refusal does not stop the work in the other."""
    done, refused = [], []
    for host in _hosts():
        try:
            done.append(f"{host.PROGRAM}: {work(host)}")
        except UserError as error:
            refused.append(str(error))
    if refused:
        raise UserError(" ".join(refused + [f"({line})" for line in done]))
    return done


def install() -> list[str]:
    """Install the add-in in every program here that can take one."""
    done = _in_each_host(lambda host: host.install())
    if not done:
        raise UserError(_NO_HOST)
    programs = " or ".join(host.PROGRAM for host in _hosts())
    return [
        *done,
        f"Next: close {programs}, open it from your desktop and type =SENSITIVITY(6, 4) in a cell. It should show 0.6.",
    ]


def remove() -> list[str]:
    """Take away all that `install` put in."""
    done = _in_each_host(lambda host: "Removed the add-in" if host.remove() else "The add-in was not installed")
    return [*done, "To have the functions again, run: xladdin addin install"] if done else ["No add-in is installed."]


def doctor() -> tuple[bool, list[str]]:
    """Whether all is well, and each fault with its mend."""
    well, lines = True, []
    for host in _hosts():
        try:
            faults = host.faults()
        except UserError as error:
            faults = [str(error)]
        well = well and not faults
        lines += [f"{host.PROGRAM}: {line}" for line in faults or ["No fault found."]]
    if not lines:
        return False, [_NO_HOST]
    if well:
        lines.append("Next: to try every function, run 'xladdin addin build --out DIR' and open the tour.")
    return well, lines


def build(out: Path) -> list[str]:
    """Write the add-ins and the workbooks into a folder, and install nothing."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give a folder after --out.")
    products = [
        (xlam.NAME, xlam.build_xlam, "the add-in for Excel on Windows; it calls this computer's Python"),
        (oxt.NAME, oxt.build_oxt, "the extension for LibreOffice Calc; it calls this computer's Python"),
        ("xladdin-tour.xlsx", tour.for_excel, "tries every function in Excel"),
        ("xladdin-tour-calc.xlsx", tour.for_calc, "tries every function in LibreOffice Calc"),
        ("xladdin-portable.xlsx", tour.portable, "the lecture's functions with no install, also on a Mac and the web"),
    ]
    return [
        *(_write(out / name, make, purpose) for name, make, purpose in products),
        "Next: open xladdin-portable.xlsx, or run 'xladdin addin install' and open the tour.",
    ]


def _write(path: Path, make: Callable[[], bytes], purpose: str) -> str:
    write_atomic(path, make())
    return f"Wrote {path}: {purpose}"
