"""The app as a process: starting, a second launch, a kill, and quitting."""

import json
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest

from tests.app.running import Visitor, launched
from xladdin.assignments.folder import AssignmentFolder


def browser_at(address):
    opener, root = build_opener(ProxyHandler({}), HTTPCookieProcessor()), address.partition("/?")[0]
    opener.open(address).close()

    def send(path, body=None, **headers):
        with opener.open(Request(root + path, body, headers)) as reply:
            return reply.read().decode()

    return send


def test_it_listens_on_loopback_opens_once_and_quits_from_the_page(tmp_path):
    with launched(tmp_path / "مقرر 1") as (process, address):
        listening = [one.laddr for one in psutil.Process(process.pid).net_connections() if one.status == "LISTEN"]
        assert listening == [("127.0.0.1", urlsplit(address).port)]
        with launched(tmp_path / "مقرر 1") as (second, again):
            assert (again, second.wait(20)) == (address, 0)
        upload = tmp_path / "مقرر 1" / ".xladdin-app" / "uploads" / "one" / "patients.csv"
        upload.parent.mkdir(parents=True)
        upload.write_text("test,truth\n")
        assert "xladdin has closed" in browser_at(address)("/quit", b"")
        assert process.wait(20) == 0 and not upload.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="The documents are found in another way.")
def test_with_no_folder_and_no_console_it_serves_the_documents(tmp_path):
    start = "import runpy, sys; sys.stdout = sys.stderr = None; runpy.run_module('xladdin', run_name='__main__')"
    environment = {"HOME": str(tmp_path)}
    address_file = tmp_path / "Documents" / "xladdin" / ".xladdin-app" / "address"
    with subprocess.Popen([sys.executable, "-c", start, "app", "--no-browser"], env=environment) as process:
        try:
            while process.poll() is None and not (address_file.exists() and address_file.stat().st_size):
                time.sleep(0.05)
            assert address_file.stat().st_mode & 0o077 == 0
            assert "Make your first assignment" in browser_at(address_file.read_text(encoding="utf-8").split()[1])("/")
        finally:
            process.kill()


def test_a_port_in_use_gets_a_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "xladdin", "app", tmp_path, "--no-browser", f"--port={taken.getsockname()[1]}"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and "Choose another port" in done.stderr


def test_a_kill_during_grading_loses_nothing(issued_course, made_course):
    head = b'--edge\r\nContent-Disposition: form-data; name="submissions"; filename="work.zip"\r\n\r\n'
    body = head + (made_course / "submissions.zip").read_bytes() + b"\r\n--edge--\r\n"
    with launched(issued_course) as (process, address):
        send = browser_at(address)
        send("/assignments/Lab%201/grade", body, **{"Content-Type": "multipart/form-data; boundary=edge"})
        was_finished = json.loads(send("/working/1?numbers"))["finished"]
        for one in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            one.kill()
    visitor = Visitor(issued_course)
    if not was_finished and "Finish grading" in visitor.text:
        visitor.follow("Finish grading").press("Finish grading")
    results = AssignmentFolder(issued_course / "Lab 1").state().results
    assert [(result.status, len(result.attempts)) for result in results] == [
        ("review", 1),
        ("review", 1),
        ("graded", 1),
        ("missing", 0),
    ]


def test_grading_that_is_stopped_can_be_finished(issued_course, made_course, monkeypatch):
    visitor = Visitor(issued_course)
    with monkeypatch.context() as patch:
        start = visitor.memory.jobs.start
        patch.setattr(
            visitor.memory.jobs, "start", lambda job, work: (setattr(job, "stopping", True), start(job, work))
        )
        visitor.follow("Grade submissions").drop(
            "submissions", {"a.zip": (made_course / "submissions.zip").read_bytes()}
        )
    assert "stopped before the end" in visitor.inside("submissions")
    assert "1 of 4have a final mark" in Visitor(issued_course).follow("Finish grading").press("Finish grading").text
