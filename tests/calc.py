"""A real, headless LibreOffice Calc in a profile of its own."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 120


class Calc:
    """Has the methods of `calc_macro.Session`."""

    def __init__(self, stream):
        self._stream = stream

    def __getattr__(self, method):
        def ask(*arguments):
            self._stream.write(json.dumps([method, arguments]).encode() + b"\n")
            self._stream.flush()
            reply = json.loads(self._stream.readline())
            if "failure" in reply:
                raise RuntimeError(reply["failure"])
            return reply["result"]

        return ask


@contextmanager
def running(soffice, profile, cwd=None):
    scripts = profile / "user" / "Scripts" / "python"
    scripts.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("calc_macro.py"), scripts)
    macro = "vnd.sun.star.script:calc_macro.py$main?language=Python&location=user"
    # LibreOffice on Linux takes its Python's home from the PATH, which an active virtual environment leads.
    path = os.pathsep.join([os.defpath, os.environ["PATH"]]) if os.name == "posix" else os.environ["PATH"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        office = subprocess.Popen(
            [soffice, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", macro],
            env={**os.environ, "PATH": path, "XLADDIN_TEST_PORT": str(server.getsockname()[1])},
            cwd=cwd,
            stderr=subprocess.DEVNULL,
        )
        try:
            with server.accept()[0] as connection, connection.makefile("rwb") as stream:
                connection.settimeout(PATIENCE)
                yield Calc(stream)
        finally:
            try:
                office.wait(30)
            finally:
                office.kill()


@contextmanager
def with_extension(soffice, folder, oxt, cwd=None):
    """Install through a running office, as unopkg refuses root, and start again as a user would."""
    (folder / "xladdin.oxt").write_bytes(oxt)
    with running(soffice, folder / "profile") as calc:
        calc.add_extension((folder / "xladdin.oxt").as_uri())
    with running(soffice, folder / "profile", cwd) as calc:
        yield calc
