"""A worker marks hundreds of files, and is ended if it grows past its limit."""

import gc
import weakref

from tests.workbook.labs import Sitting, exercise_of
from xladdin.exercises.handouts.filling import filled
from xladdin.grading.collect.workers import mark_file
from xladdin.grading.submission import preparing


def test_a_marked_workbook_is_let_go_even_if_its_columns_read_each_other(tmp_path, monkeypatch):
    loan = {"A1": "Interest", "B1": "Owed", "B2": 1000}
    loan |= {f"A{row}": f"=B{row - 1}*0.05" for row in range(3, 9)}
    loan |= {f"B{row}": f"=B{row - 1}+A{row}" for row in range(3, 9)}
    sitting, opened, live = Sitting(exercise_of(tmp_path, loan)), [], preparing.LiveWorkbook

    def watched(*arguments):
        work = live(*arguments)
        opened.append(weakref.ref(work))
        return work

    monkeypatch.setattr(preparing, "LiveWorkbook", watched)
    content = filled(sitting.handout, sitting.exercise)
    gc.disable()
    try:
        marking = mark_file(sitting, content)
    finally:
        gc.unfreeze()
        gc.enable()
    assert [answer.verdict for answer in marking.answers.values()] == ["correct", "correct"]
    assert [work() for work in opened] == [None]
