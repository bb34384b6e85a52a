"""The installation that an add-in is built from, and that it calls for every answer."""

import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from xladdin import __version__
from xladdin.udfs import FUNCTIONS

REINSTALL = "Close the spreadsheet program and install the add-in again."


# Seconds. xlwings' DLL itself waits two minutes for Python.
_PATIENCE = 180


def python_command(code: str) -> list[str]:
    """Run code so that neither the host's environment (-E) nor the working folder (-P) supplies a module."""
    return [sys.executable, "-E", "-P", "-c", code]


def run_hidden(command: list[str], environment: Mapping[str, str] | None = None) -> tuple[int, bytes]:
    """Run a program with no console window. Gives its exit code and all that it printed."""
    # Not a pipe, whose reader would also wait for every program that this one leaves running.
    with tempfile.TemporaryFile() as printed:
        try:
            code = subprocess.call(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                timeout=_PATIENCE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired:
            return 1, b"ERROR: no answer in %d seconds" % _PATIENCE
        printed.seek(0)
        return code, printed.read()


def failure_of(code: str) -> str:
    """The last line of the error that this code meets in a Python of its own; empty if it runs."""
    failed, printed = run_hidden(python_command(f"import sys; sys.stderr.reconfigure(encoding='utf-8'); {code}"))
    lines = printed.decode(errors="replace").strip().splitlines() or [f"exit code {failed}"]
    return lines[-1] if failed else ""


def stamp() -> str:
    """Three dotted parts that tell whether an add-in is still in step: the release, the Python and the functions."""
    # python.exe and pythonw.exe are the same Python.
    python = (os.path.normcase(Path(sys.executable).parent), sys.version_info[:2])
    signatures = [(name, [argument.name for argument in function.arguments]) for name, function in FUNCTIONS.items()]
    return f"{__version__}.{zlib.crc32(ascii(python).encode())}.{zlib.crc32(ascii(signatures).encode())}"


def out_of_step(found: str) -> list[str]:
    """What has changed since the add-in with this stamp was built."""
    release, python, functions = found.rsplit(".", 2)
    _, our_python, our_functions = stamp().rsplit(".", 2)
    faults = []
    if release != __version__:
        faults.append(f"The add-in was built by xladdin {release}, and this is {__version__}.")
    elif functions != our_functions:
        faults.append("The functions have changed since the add-in was built.")
    if python != our_python:
        faults.append(f"The add-in calls a Python that has moved, or is not this one ({sys.executable}).")
    return [f"{fault} {REINSTALL}" for fault in faults]
