"""`python -m xladdin`, for when the command is not on the PATH, and `pythonw -m xladdin app` from the Start menu."""

import io
import sys

from xladdin.cli import main

_ERROR_ICON_IN_FRONT = 0x10 | 0x10000
_LINES_SHOWN = 12


def show_failure(text: str) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, "xladdin", _ERROR_ICON_IN_FRONT)


def main_without_console() -> None:
    """pythonw has nowhere to print, so a failure would look as if nothing had happened."""
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = errors = io.StringIO()
    try:
        main()
    except BaseException as stop:
        if not isinstance(stop, SystemExit):
            sys.excepthook(type(stop), stop, stop.__traceback__)
        elif not stop.code:
            raise
        show_failure("\n".join(errors.getvalue().splitlines()[-_LINES_SHOWN:]))
        raise


if __name__ == "__main__":
    if sys.stderr is None:
        main_without_console()
    else:
        main()
