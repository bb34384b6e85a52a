"""Who gets in, and what stays inside the course folder."""

import io
import json
import re
from random import Random

import pytest

from tests.app.running import MARKUP, ROSTER, Visitor
from xladdin.app.course import safe_name

LAB = "/assignments/Lab 1"


def addresses(app):
    """Each route, with anything in its variable parts."""
    for rule in app.url_map.iter_rules():
        address = re.sub(r"<int:\w+>", "1", rule.rule).replace("<assignment>", "Lab 1")
        address = re.sub(r"<any\('?([\w.]+)[^>]*>", r"\1", address)
        yield ("POST" if "POST" in rule.methods else "GET"), re.sub(r"<[^>]+>", "x", address)


def test_no_address_answers_without_the_secret(visitor):
    stranger = visitor.app.test_client()
    stranger.set_cookie("xladdin-80", "sécret")
    for method, address in [*addresses(visitor.app), ("GET", "/?token=wrong"), ("GET", "/?token=é"), ("GET", "/x")]:
        reply = stranger.open(address, method=method)
        assert reply.status_code == 403, address
        assert "Lab 1" not in reply.text and "secret" not in reply.text
    assert not visitor.memory.quitting.is_set()


def test_an_empty_or_senseless_request_gets_a_message_and_no_fault(visitor, caplog, marks):
    before = marks()
    nonsense = dict.fromkeys(["id", "question", "marks", "ruling", "count", "page", "item", "file", "function"], "٪\0")
    for method, address in addresses(visitor.app):
        if not re.search("quit|shortcut|show-folder|add-in|sample$", address):
            for values in ({}, nonsense):
                assert visitor.client.open(address, method=method, query_string=values, data=values).status_code < 500
    assert all(job.finished.wait(60) for job in visitor.memory.jobs.running())
    assert not caplog.records and marks() == before


def test_the_secret_leaves_the_address_bar_and_is_hidden_from_script(newcomer):
    reply = newcomer.app.test_client().get("/?token=secret")
    assert reply.location == "/" and "HttpOnly" in reply.headers["Set-Cookie"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "marks.example"},
        {"Host": "localhost.marks.example"},
        {"Origin": "http://marks.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_secret(newcomer, headers):
    client = newcomer.app.test_client(use_cookies=False)
    cookie = {"Cookie": "xladdin-80=secret"}
    assert client.post("/quit", headers=cookie | headers).status_code == 403
    assert not newcomer.memory.quitting.is_set()
    assert client.post("/quit", headers=cookie | {"Origin": "http://localhost"}).status_code == 200


def test_a_form_leads_back_only_to_a_page_of_the_app(newcomer):
    for back in ("//marks.example", "http://marks.example", "/\\marks.example", "/\t/marks.example"):
        assert newcomer.client.post("/new", query_string={"back": back}).location == "/"


def test_only_the_listed_files_of_a_course_can_be_downloaded(visitor, course):
    (course.parent / "private.txt").write_text("private", encoding="utf-8")
    (course / "Lab 1" / "practice.xlsx").symlink_to(course.parent / "private.txt")
    for address in (
        f"{LAB}/handouts/practice.xlsx",
        f"{LAB}/handouts/assignment.sqlite",
        f"{LAB}/handouts/..%2F..%2Fprivate.txt",
        f"{LAB}/handouts/..\\..\\private.txt",
        "/assignments/../handouts/private.txt",
        "/new/..%2Fprivate.txt/file",
        "/static/../server.py",
    ):
        assert visitor.client.get(address).status_code == 404, address


def test_a_link_to_an_assignment_elsewhere_is_not_followed(course, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "Linked").symlink_to(course / "Lab 1")
    assert Visitor(tmp_path / "other").open("/assignments/Linked/students").reply.status_code == 404


@pytest.mark.parametrize("name", ["../out", "..", "C:\\out", "/tmp", "CON", "a.", ".hidden", "exercises", "x" * 200])
def test_an_assignments_name_cannot_be_a_path(newcomer, tmp_path, name):
    newcomer.open("/new/lecture").drop("roster", {"class.csv": ROSTER}).press("Make 4 handouts", name=name)
    assert "name" in newcomer.page.find_class("bad")[0].text_content()
    assert [path.name for path in tmp_path.iterdir()] == ["course"]
    assert [path.name for path in (tmp_path / "course").iterdir()] == [".xladdin-app"]


def test_a_dropped_files_name_cannot_lead_out_of_the_course(newcomer, tmp_path):
    details = json.dumps([["../../../../out.csv", 0]])
    newcomer.open("/new/lecture").drop("roster", {"../../out.csv": ROSTER}, **{"roster-details": details})
    assert "Read 4 students" in newcomer.text
    [saved] = tmp_path.rglob("out.csv")
    assert saved.is_relative_to(tmp_path / "course" / ".xladdin-app" / "uploads")


def test_a_safe_name_is_one_part_of_a_path_on_any_system():
    random = Random(1)
    for _ in range(2000):
        name = safe_name("".join(random.choices(["..", ".", "/", "\\", ":", " ", "\0", "nul", "a", "ب"], k=3)))
        assert name.strip(". ") == name != "" and not set(name) & set("/\\:\0") and name.split(".")[0] != "nul"


def test_a_template_cannot_read_a_file_that_was_not_dropped_with_it(newcomer, tmp_path):
    (tmp_path / "private.csv").write_text("x\n1\n2\n3\n", encoding="utf-8")
    body = '\nrows = 2\n[[data.column]]\nname = "x"\nlabel = "X"\n'
    body += '[[question]]\nid = "q"\nprompt = "Sum"\nformula = "=SUM(x)"'
    for path in ((tmp_path / "private.csv").as_posix(), "../../../../private.csv"):
        newcomer.open("/new").drop("solved", {"lab.toml": f'title = "T"\n[[data]]\nfile = "{path}"{body}'})
        assert "drop the two files together" in newcomer.inside("own")
    files = {"lab.toml": f'title = "T"\n[[data]]\nfile = "own.csv"{body}', "own.csv": "x\n1\n2\n3\n"}
    assert newcomer.open("/new").drop("solved", files).path == "/new/lab"


def test_an_upload_past_a_limit_is_refused_beside_its_place(newcomer):
    newcomer.open("/new/lecture").drop("roster", {"huge.csv": b"x" * 20_000_001})
    assert "huge.csv is over 20 MB" in newcomer.inside("roster")
    newcomer.app.config["MAX_CONTENT_LENGTH"] = 1000
    newcomer.drop("roster", {"large.csv": b"x" * 2000})
    assert "Drop it in several parts" in newcomer.inside("roster")


def test_a_students_own_file_and_feedback_cannot_run_in_the_apps_origin(visitor):
    page = b"<script>document.title = 1</script>"
    visitor.client.post(f"{LAB}/grade", data={"submissions": (io.BytesIO(page), "work.html")})
    visitor.open("/working/1").open(f"{LAB}/files").follow("work.html")
    assert visitor.download("Download") == page
    assert visitor.reply.mimetype == "application/octet-stream"
    for reply in (visitor.reply, visitor.client.get(f"{LAB}/feedback?id=002")):
        assert reply.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


def test_every_page_keeps_text_as_text_labels_its_fields_and_names_no_command(visitor):
    visitor.open(f"{LAB}/answer?id=002&question=npv").press("Half", comment=MARKUP)
    waiting, seen = ["/"], set()
    while waiting:
        address = waiting.pop()
        reply = visitor.open(address).reply
        assert reply.status_code == 200, address
        page = visitor.page
        assert "script-src 'self'" in reply.headers["Content-Security-Policy"]
        assert not page.xpath("//*[@onerror] | //script[not(@src)] | //*[starts-with(@src, 'http')]"), address
        assert not re.search(r"xladdin (make|grade|new|check|revise|addin|stats)\b|\s--[a-z]", visitor.text), address
        fields = "//*[self::input[@type!='hidden' or not(@type)] or self::select or self::textarea]"
        assert not page.xpath(f"{fields}[not(ancestor::label or @aria-label)]"), address
        for link in page.xpath("//a[starts-with(@href, '/')][not(@download or @target)]/@href"):
            kind = re.sub(r"(question|function|id)=(?!002)\w+|(?<=/new/)[\w-]+", "", link)
            if kind not in seen and not re.search(r"download|handout\?|solution|/files/xladdin|\.csv", link):
                seen.add(kind)
                waiting.append(link)
    assert len(seen) > 25
    assert MARKUP in visitor.open(f"{LAB}/student?id=002").text
