"""The installation that an add-in is built from, and that it calls for every answer."""

import subprocess
import sys
import zlib

from xladdin import __version__
from xladdin.udfs import FUNCTIONS

REINSTALL = "Close the spreadsheet program and run: xladdin addin install"

# A range this tall is worth trimming, and is left taller than this so that it never comes to match a short one.
TALL = 1000


def python_command(code: str, python: str | None = None) -> list[str]:
    """Run code so that neither the host's environment (-E) nor the working folder (-P) supplies a module."""
    return [python or sys.executable, "-E", "-P", "-c", code]


def failure_of(code: str) -> str:
    """The last line of the error that this code meets when an add-in starts it; empty if it runs."""
    done = subprocess.run(python_command(code), stdin=subprocess.DEVNULL, capture_output=True)
    said = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit code {done.returncode}"]
    return said[-1] if done.returncode else ""


def stamp() -> str:
    """Three dotted parts that tell whether an add-in is still in step: the release, the Python and the functions."""
    signatures = [(name, [argument.name for argument in function.arguments]) for name, function in FUNCTIONS.items()]
    return f"{__version__}.{zlib.crc32(ascii(sys.executable).encode())}.{zlib.crc32(ascii(signatures).encode())}"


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
