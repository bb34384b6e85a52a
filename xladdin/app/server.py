"""The Flask application: its guards, its views, and what it shows when something fails."""

from contextlib import suppress
from importlib import import_module

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from xladdin.app.course import Course
from xladdin.app.guards import add_guards
from xladdin.app.memory import AppMemory
from xladdin.app.replies import go, message_of, refusal
from xladdin.app.templating import set_up_templates
from xladdin.app.uploads import MAX_FILES, MAX_REQUEST_BYTES
from xladdin.app.views import (
    course_home,
    functions,
    grading,
    handouts,
    key,
    new_assignment,
    returning,
    review,
    roster,
    shell,
    students,
    studies,
    workbook_plan,
)
from xladdin.errors import UserError

_VIEWS = (
    shell,
    course_home,
    new_assignment,
    workbook_plan,
    roster,
    handouts,
    grading,
    review,
    students,
    key,
    returning,
    functions,
    studies,
)
_MAX_FORM_BYTES = 20_000_000


def create_app(memory: AppMemory) -> Flask:
    app = Flask("xladdin.app")
    app.extensions["xladdin"] = memory
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_PARTS=MAX_FILES, MAX_FORM_MEMORY_SIZE=_MAX_FORM_BYTES
    )
    add_guards(app, memory.secret)
    set_up_templates(app)
    for module in _VIEWS:
        app.register_blueprint(module.pages)
    app.register_error_handler(Exception, _failure)
    return app


def _failure(error: Exception) -> ResponseReturnValue:
    if isinstance(error, RequestEntityTooLarge):
        most = f"{MAX_REQUEST_BYTES // 10**9} GB or {MAX_FILES:,} files"
        return go(refusal(UserError(f"That is over {most}. Drop it in several parts."), keep_typed=False))
    if isinstance(error, HTTPException):
        if error.code == 403:
            return render_template("locked.html"), 403
        text = "It may have been moved, or xladdin was started again since you opened it."
        return render_template("problem.html", heading="This page is not here", text=text), error.code or 404
    if request.method == "POST":
        return go(refusal(error))
    status = 409 if isinstance(error, UserError) else 500
    return render_template("problem.html", heading="This page cannot be shown", text=message_of(error)), status


def warm_up(app: Flask, course: Course) -> None:
    """While the browser starts, do what the first showing of each page would wait for."""
    for name in app.jinja_env.list_templates(["html"]):
        app.jinja_env.get_template(name)
    new_assignment.shipped_offers()
    with suppress(OSError):
        for path in course.assignments().values():
            with suppress(UserError):  # The course page says what is wrong.
                course.open(path).overview()
    for module in ("xladdin.results.feedback", "xladdin.addin.commands", "xladdin.studies"):
        import_module(module)
