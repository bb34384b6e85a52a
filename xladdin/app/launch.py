"""Starting the server, or finding the one that already serves a course."""

import logging
import os
import secrets
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from xladdin.app.course import Course
from xladdin.errors import UserError

HOST = "127.0.0.1"
_SECONDS_TO_START = 30
_THREADS = 6


def default_folder() -> Path:
    from platformdirs import user_documents_path

    return user_documents_path() / "xladdin"


def launch(folder: Path, port: int, announce: Callable[[str], None], *, browser: bool) -> None:
    """Serve a course until Quit is chosen. If it is served already, only give the address."""
    course = Course(folder)
    course.work.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock, address_file = FileLock(course.work / "lock"), course.work / "address"
    for _ in range(10 * _SECONDS_TO_START):
        with suppress(Timeout):
            lock.acquire(blocking=False)
            break
        if address := _running_address(address_file):
            announce(address)
            if browser:
                webbrowser.open(address)
            return
        time.sleep(0.1)
    else:
        raise UserError(f"Another xladdin app is using {folder}. Quit that one, and start again.")

    def ready(address: str) -> None:
        address_file.touch(mode=0o600)
        address_file.write_text(f"{os.getpid()} {address}\n", encoding="utf-8")
        announce(address)
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    try:
        address_file.unlink(missing_ok=True)
        _serve(course, port, ready)
    finally:
        address_file.unlink(missing_ok=True)
        lock.release()


def _running_address(path: Path) -> str:
    """Empty while the app is starting, and where a killed one left the file."""
    import psutil

    with suppress(OSError, ValueError):
        text = path.read_text(encoding="utf-8")
        process, address = text.split()
        if text.endswith("\n") and address.startswith(f"http://{HOST}:") and psutil.pid_exists(int(process)):
            return address
    return ""


def _serve(course: Course, port: int, ready: Callable[[str], None]) -> None:
    from waitress.server import create_server

    from xladdin.app.memory import AppMemory
    from xladdin.app.server import create_app, warm_up
    from xladdin.app.uploads import MAX_REQUEST_BYTES, clear_uploads

    memory = AppMemory(course, secrets.token_urlsafe(24))
    app = create_app(memory)
    try:
        server = create_server(app, host=HOST, port=port, threads=_THREADS, max_request_body_size=MAX_REQUEST_BYTES)
    except OSError as error:
        raise UserError(f"Cannot use port {port}: {error.strerror}. Choose another port, or give none.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app.logger.addHandler(logging.FileHandler(course.log, encoding="utf-8", delay=True))
    clear_uploads(course)
    threading.Thread(target=server.run, daemon=True).start()
    ready(f"http://{HOST}:{server.effective_port}/?token={memory.secret}")  # type: ignore[union-attr]
    threading.Thread(target=warm_up, args=[app, course], daemon=True).start()
    with suppress(KeyboardInterrupt):
        while not memory.quitting.wait(0.5):  # On Windows, Ctrl+C does not end a wait that has no limit.
            pass
    memory.jobs.stop_all()
    clear_uploads(course)  # They may be patients' data.
    time.sleep(0.3)  # For the last page to reach the browser.
