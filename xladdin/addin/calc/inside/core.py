"""The line to xladdin's own Python, which computes every answer."""

from __future__ import annotations

import json
import subprocess
import threading
import time
from typing import Any

_PAUSE = 10  # Seconds before a Python that would not start is tried again, so that each cell does not wait for it.


class Core:
    """A worker process, started at the first call and again if it has gone."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._next_try = 0.0
        self._lock = threading.Lock()

    def call(self, name: str, arguments: list[Any]) -> Any:
        """The function's result, or #N/A when Python cannot be reached."""
        request = json.dumps([name, arguments]).encode() + b"\n"
        with self._lock:
            if time.monotonic() >= self._next_try:
                try:
                    return json.loads(self._exchange(request))
                except (OSError, ValueError):
                    self._give_up()
        return "#N/A"

    def _exchange(self, request: bytes) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        return self._process.stdout.readline()

    def _give_up(self) -> None:
        # An answer left in the pipe would otherwise go to the next cell.
        if self._process:
            self._process.kill()
        self._process = None
        self._next_try = time.monotonic() + _PAUSE
