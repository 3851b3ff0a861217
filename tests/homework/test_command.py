"""From a roster to marks, with the files that lecturers and students really make."""

import datetime
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import openpyxl
import pytest

from svmqp import InputError
from svmqp.homework.batch.roster import read_roster
from svmqp.homework.planting.kinds import KINDS
from tests.homework.desk import ONE_QUESTION, files, hand_in, outcome, rows, write

STORED = Path(__file__).parent / "stored" / "format_1"
NAMES = {
    "../../up": "=HYPERLINK(1)",
    "CON": r"\input{x} 50% $a_b$ <b>&",
    "-1+1": "Zoë Nguyễn 李",
    'a"b\\': "Anne-Marie O'Neil",
}


def test_stored_files_of_format_1_still_give_their_marks(tmp_path, run):
    course = shutil.copytree(STORED, tmp_path / "hw")
    assert run("mark", course, course / "handed_in")[0] == 0
    # 001 has the sign of q1.b wrong, and 002 has left q3 blank.
    assert outcome(course) == {
        "001": ("marked", "28"),
        "002": ("marked", "20"),
        "007": ("marked", "30"),
    }
    assert "b has the wrong sign" in (course / "marks/feedback/001.txt").read_text("utf-8")
    assert "sign_of_b" in (course / "marks/class.html").read_text("utf-8")


def test_init_draws_a_seed_and_never_replaces_one(tmp_path, run):
    assert [run("init", tmp_path / name)[0] for name in "aba"] == [0, 0, 2]
    a, b = (tomllib.loads((tmp_path / n / "assignment.toml").read_text())["seed"] for n in "ab")
    assert a != b and len(a) == 32


def test_a_new_student_changes_nobody_else(course, run):
    before = files(course / "sheets")
    header, *students = rows(course / "roster.csv")
    write(course / "roster.csv", [header, ["000", "New"], *students[::-1]])
    assert run("make", course)[0] == 0
    assert before.items() < files(course / "sheets").items()


def test_edits_are_kept(course, run):
    for name in ("sheets/001.tex", "answers.csv"):
        (course / name).write_text("mine")
    write(course / "roster.csv", [*rows(course / "roster.csv")[:-1], ["008", "New"]])
    for _ in range(2):
        assert "answers.csv was edited" in run("make", course)[1]
    assert {(course / name).read_text() for name in ("sheets/001.tex", "answers.csv")} == {"mine"}
    assert rows(course / "answers (new).csv")[-1][0] == "008"
    assert not (course / "sheets/007.tex").exists()
    run("mark", course, course / "key/key.csv")
    write(course / "marks/marks.xlsx", [["mine"]])
    run("mark", course, write(course / "one.csv", rows(course / "key/key.csv")[:2]))
    assert openpyxl.load_workbook(course / "marks/marks.xlsx").active["A1"].value == "mine"
    assert rows(course / "marks/marks.csv")[1][:4] == ["001", "1", "marked", "6"]


def test_changed_questions_are_noticed(course, run):
    (course / "assignment.toml").write_text(ONE_QUESTION + "points = 5\n")
    assert "Change it back" in run("mark", course, course / "key/key.csv")[1]
    assert "--redraw" in run("make", course)[1]
    assert run("make", course, "--redraw")[0] == 0
    (course / "assignment.toml").write_text(ONE_QUESTION.replace("w = 3", "w = 7") + "points = 5")
    assert run("mark", course, course / "key/key.csv")[0] == 0
    assert outcome(course)["001"] == ("marked", "10")


def test_no_bad_submission_stops_the_batch_or_becomes_a_zero(course, run, tmp_path):
    inbox = tmp_path / "in"
    hand_in(inbox / "Some One_123_assignsubmission_file", course, "001")
    hand_in(inbox, course, "001", "answers-001 (1).json")
    (inbox / "001.pdf").write_text("working")
    (inbox / "answers-002.json").write_text('{"format": 1, "stud')
    hand_in(inbox, course, "003")
    hand_in(inbox, course, "003", "late.json", answers={"q1.b": 0})
    hand_in(inbox, course, "004", sheet="0123456789")
    hand_in(inbox, course, "005", format=2)
    shutil.copy(course / "sheets/006.ipynb", inbox)
    (inbox / "stranger.json").write_text('{"format": 1, "student": "999", "answers": {}}')
    (inbox / ".DS_Store").write_bytes(b"\0")
    status, said = run("mark", course, inbox)
    statuses = ["marked", "damaged", "repeated", "other sheet", "damaged", "damaged", "missing"]
    assert [*outcome(course).values()] == [(s, "6" if s == "marked" else "") for s in statuses]
    assert status == 1 and "999: unknown" in said and "never run" in said and "DS_" not in said


@pytest.mark.parametrize(
    "date", [datetime.datetime(2026, 1, 2), "2-Jan", "01. Feb", "Jan-02", "1/2/2026", 46024]
)
def test_a_fraction_that_became_a_date_waits_for_a_person(course, run, tmp_path, date):
    table = rows(course / "key/key.csv")
    table[1][3], table[7][0] = date, 7
    assert run("mark", course, write(tmp_path / "a.xlsx", table))[0] == 1
    assert rows(course / "marks/marks.csv")[1][2:8] == ["date", "", "6", "3", "", "1"]
    assert outcome(course)["007"] == ("marked", "6")


ODD = ["1" + "0" * 400, "1e308", "NaN", "true", "{}", '"\\ud800\\u001b"', "[1e300, 1e-300]", "[]"]


@pytest.mark.parametrize("odd", [*ODD, "[" * 400 + "]" * 400], ids=lambda odd: odd[:9])
def test_an_odd_value_costs_nobody_else(course, run, tmp_path, odd):
    hand_in(tmp_path / "in", course, "001")
    (tmp_path / "in/001 notes.txt").write_text("I enjoyed this.")
    answers = f'{{"q1.w": {odd}, "q1.b": {odd}, "q1.support": {odd}}}'
    (tmp_path / "in/2.json").write_text(f'{{"format": 1, "student": "002", "answers": {answers}}}')
    assert run("mark", course, tmp_path / "in")[0] == 1
    assert outcome(course)["001"] == ("marked", "6")
    assert outcome(course)["002"] == (("damaged", "") if "[[" in odd else ("marked", "0"))


def test_a_web_form(course, run, tmp_path):
    key = rows(course / "key/key.csv")[1:]
    header = [
        "ID",
        "Completion time",
        "Your student number",
        "Q1: w (two numbers)",
        "Q1 b",
        "q1_support",
    ]
    table = [header, [1, "", "002", "0, 0", "1,5", "x"], *([7, "", r[0], *r[2:]] for r in key)]
    form = write(tmp_path / "form.csv", table, delimiter=";")
    assert "--last" in run("mark", course, form)[1]
    assert run("mark", course, form, "--last")[0] == 0
    assert set(outcome(course).values()) == {("marked", "6")}
    said = run("mark", course, write(form, table[:2]))[1]
    assert "q1.support is 'x'" in said and "q1.b" not in said
    assert "column for each of 'q1.support'" in run("mark", course, write(form, [header[:-1]]))[1]


def test_names_stay_text(course, run):
    write(course / "roster.csv", [["id", "name"], *NAMES.items()])
    assert run("make", course)[0] == run("mark", course, course / "key/key.csv")[0] == 0
    assert [path.name for path in course.parent.iterdir()] == ["hw"]
    assert all(re.fullmatch(r"\w+(-\w+)+\.\w+", p.name) for p in (course / "sheets").iterdir())
    assert not any(c.startswith(("=", "-")) for r in rows(course / "marks/marks.csv") for c in r)
    cells = list(
        openpyxl.load_workbook(course / "marks/marks.xlsx").active.iter_rows(2, None, 1, 2)
    )
    assert {a.value: b.value for a, b in cells} == NAMES
    assert {cell.data_type for row in cells for cell in row} == {"s"}
    assert not re.search(rb"\\input|<b>|\$a_b", files(course)[Path("class.tex")])
    pages = b"".join(path.read_bytes() for path in (course / "sheets").glob("*.html"))
    assert b"50% $a_b$ &lt;b&gt;&amp;" in pages and b"<b>" not in pages


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number,Email address\nZoë,Doe,007,z@example.org\n",
        'Student,ID,SIS User ID\n  Points Possible,,\n"Zoë Doe",51,007\n',
        "Class list\n\nNachname;Vorname;Matrikelnummer\r\nDoe;Zoë;007\r\nDoe;Zoë;007\r\n",
        'Last Name\tFirst Name\tStudent ID\tUsername\nDoe\tZoë\t\t="007"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rosters_as_platforms_export_them(tmp_path, text, encoding):
    (tmp_path / "r.csv").write_bytes(text.encode(encoding))
    assert read_roster(tmp_path / "r.csv").students == [("007", "Zoë Doe")]


def test_a_workbook_shows_the_zeros_of_a_number(tmp_path):
    book = openpyxl.load_workbook(write(tmp_path / "r.xlsx", [["id"], [7], ["010"], [12.0]]))
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    assert [s.id for s in read_roster(tmp_path / "r.xlsx").students] == ["007", "010", "12"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,A\n1,B", "both have the identifier"),
        ("id,name\n1.23E+11,A", "rounded the identifier"),
        ("name,id\nDoe, A,1", "more cells than the header"),
        ("who,what\n1,A", "id_column"),
        ("id,name\n", "No student"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "Upgrade"),
        ("an example, and no secret", "1", "could guess"),
        ("[[question]]", "[question]", "two pairs of brackets"),
        ("marks", "points", "what its parts are worth"),
        ("w = 3", "z = 3", "'z', which is no part"),
        ("kind", "suport = 2\nkind", "no option 'suport'"),
        ("kind", "C = 1/2\nkind", "not valid TOML"),
        ("seed", "instructions = '$\\input{x}$'\nseed", "is unknown"),
        ("seed", "instructions = '$\\frac{1}{2$'\nseed", "braces do not match"),
        ("seed", "tittle = 'a'\nseed", "no setting 'tittle'"),
    ],
)
def test_a_slip_in_the_assignment_is_named(tmp_path, run, old, new, message):
    (tmp_path / "assignment.toml").write_text(ONE_QUESTION.replace(old, new))
    status, said = run("make", tmp_path)
    assert status == 2 and message in " ".join(said.split())


@pytest.mark.slow
def test_the_process(tmp_path):
    words = [sys.executable, "-m", "svmqp.homework", "init", str(tmp_path)]
    root = Path(__file__).parents[2]
    assert [subprocess.run(words, cwd=root, capture_output=True).returncode for _ in "ab"] == [0, 2]


@pytest.mark.slow
def test_workers_write_the_same_files(course, run, monkeypatch):
    kinds = "".join(f"[[question]]\nkind = '{k}'\nmarks = {{objective = 1}}\n" for k in KINDS)
    (course / "assignment.toml").write_text(ONE_QUESTION + kinds)
    write(course / "roster.csv", [["id"], [1], [2]])
    written = []
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    for students in (20, 1):
        monkeypatch.setattr("svmqp.homework.workers.STUDENTS_FOR_A_WORKER", students)
        assert run("make", course)[0] == run("mark", course, course / "key/key.csv")[0] == 0
        written.append(files(course))
    assert written[0] == written[1]


@pytest.mark.parametrize("answers", ["sheets", "answers.xlsx", "roster.csv", ".", "nowhere"])
def test_the_wrong_answers_write_no_marks(course, run, answers):
    assert run("mark", course, course / answers)[0] == 2
    assert not (course / "marks").exists()
