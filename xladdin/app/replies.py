"""The ways in which a view answers: a message on a page, a job, a download."""

import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from flask import abort, copy_current_request_context, current_app, redirect, request, send_file, url_for
from werkzeug.wrappers import Response

from xladdin.app.guards import SANDBOX
from xladdin.app.jobs import Job
from xladdin.app.memory import Notice, Tone, memory
from xladdin.app.uploads import without_upload_folders
from xladdin.errors import UserError, explain
from xladdin.progress import Progress

_OWN_ADDRESS = re.compile(r"/(?![/\\])[^\x00-\x1f]*")
_QUICK_SECONDS = 0.3
"""A job that ends this soon needs no page of progress."""


def back_address() -> str:
    """The page that the form was on."""
    given = request.args.get("back", "")
    return given if _OWN_ADDRESS.fullmatch(given) else "/"


def leave(address: str, notice: Notice) -> str:
    """Have a page show a message the next time that it is opened. Returns the page's address."""
    memory().notices[unquote(urlsplit(address).path)].append(notice)
    return address


def tell(address: str, texts: Iterable[str], tone: Tone = "good", place: str = "") -> str:
    for text in texts:
        leave(address, Notice(without_upload_folders(text, memory().course), tone, place))
    return address


def go(address: str) -> Response:
    return redirect(address, 303)


def message_of(error: Exception) -> str:
    if isinstance(error, UserError):
        return without_upload_folders(str(error), memory().course)
    if isinstance(error, OSError):
        return without_upload_folders(explain(error), memory().course)
    current_app.logger.error("%s %s failed", request.method, request.path, exc_info=error)
    return (
        f"Something went wrong inside xladdin. What was saved before is safe. The details are in {memory().course.log}."
    )


def refusal(error: Exception, *, keep_typed: bool = True) -> str:
    """Put the reason beside the form that was sent, and give that place's address."""
    place = request.args.get("place", "")
    address = leave(back_address(), Notice(message_of(error), "bad", place, typed=request.form if keep_typed else None))
    return f"{address}#{place}" if re.fullmatch(r"[\w-]+", place) else address


def in_background(title: str, subject: str, work: Callable[[Progress], str]) -> Response:
    """Start a job, and show its progress. `work` gives the address to go on to."""
    job = Job(title, subject)

    @copy_current_request_context
    def run() -> str:
        try:
            return work(job.progress)
        except Exception as error:
            return refusal(error)

    request.form.keys()  # The form can be read only while the request lasts.
    memory().jobs.start(job, run)
    return go(job.leads_to if job.finished.wait(_QUICK_SECONDS) else url_for("shell.job", number=job.number))


def download(name: str, content: bytes | Path | None) -> Response:
    """A file that the browser saves and never shows."""
    if content is None or (isinstance(content, Path) and not (content.is_file() and memory().course.contains(content))):
        abort(404)
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    name = re.sub(r"[\x00-\x1f]", "", name)
    response = send_file(source, "application/octet-stream", as_attachment=True, download_name=name, conditional=False)
    response.headers["Content-Security-Policy"] = SANDBOX
    return response


def sandboxed(page: bytes) -> Response:
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": SANDBOX})
