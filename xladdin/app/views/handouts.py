"""What goes out to the students."""

import io
import zipfile

from flask import request
from flask.typing import ResponseReturnValue

from xladdin.app import forms
from xladdin.app.memory import memory
from xladdin.app.replies import download
from xladdin.app.views.assignment import assignment_pages, folder, lms_steps, name, page
from xladdin.app.views.roster import hand_out
from xladdin.assignments.issuing import ANSWER_KEY, PRACTICE, handout_path
from xladdin.errors import UserError
from xladdin.lms import STEPS

pages = assignment_pages("handouts")
_MAIL_MERGE = "mail-merge.csv"


def _zips() -> list[str]:
    return sorted(path.name for system in STEPS for path in folder().path.glob(f"{system}-handouts*.zip"))


@pages.get("/handouts")
def show() -> ResponseReturnValue:
    present = [file for file in (_MAIL_MERGE, PRACTICE, ANSWER_KEY) if (folder().path / file).is_file()]
    return page("handouts.html", zips=_zips(), present=present, steps=lms_steps())


@pages.post("/handouts")
def refresh() -> ResponseReturnValue:
    opened, practice = folder(), forms.ticked("practice")
    return hand_out(name(), lambda progress: opened.issue(practice=practice, progress=progress))


@pages.get("/handouts/<file>")
def file(file: str) -> ResponseReturnValue:
    return download(file, folder().path / file if file in (*_zips(), _MAIL_MERGE, PRACTICE, ANSWER_KEY) else None)


@pages.get("/handouts.zip")
def everyones() -> ResponseReturnValue:
    opened, packed = folder(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for student_id in opened.state().by_id:
            path = handout_path(opened.path, student_id)
            if not (path.is_file() and memory().course.contains(path)):
                raise UserError(f'The handout of {student_id} is lost. Under Handouts, choose "Restore lost files".')
            archive.write(path, f"handouts/{path.name}")
    return download("handouts.zip", packed.getvalue())


@pages.get("/handout")
def one() -> ResponseReturnValue:
    path = handout_path(folder().path, folder().result(request.args["id"]).student.id)
    return download(path.name, path)
