"""No mark goes to the wrong student, and none is lost."""

import shutil

import openpyxl
import pytest

from svmqp.homework import folder
from tests.homework.desk import ONE_QUESTION, files, hand_in, outcome, rows, write

FULL, NOTHING, DOUBTFUL = ("marked", "6"), ("missing", ""), ("doubtful", "")


@pytest.mark.parametrize("times", [[], ["Fertigstellungszeit"]])
@pytest.mark.parametrize("column", ["ID number", "Numéro d'étudiant"])
def test_a_running_number_is_no_identifier(course, run, tmp_path, column, times):
    header, *key = rows(course / "key/key.csv")
    key[0][0] = "0O1"
    table = [["ID", *times, column, *header[2:]]]
    for i, row in enumerate(reversed(key), start=1):
        table.append([i, *["5.10.26 9:05:00" for _ in times], row[0], *row[2:]])
    status, said = run("mark", course, write(tmp_path / "form.csv", table))
    assert status == 1 and "0O1: unknown" in said
    assert [*outcome(course).values()] == [NOTHING, *[FULL] * 6]


def test_a_running_number_alone_marks_nobody(course, run, tmp_path):
    header, *key = rows(course / "key/key.csv")
    table = [["ID", "Heure de fin", *header[2:]], [1, "5/10/26 9:05:00", *key[3][2:]]]
    status, said = run("mark", course, write(tmp_path / "form.csv", table))
    assert status == 2 and "whose" in said


def test_identifiers_that_disagree_credit_nobody(course, run, tmp_path):
    people = [[f"00{i}", name, f"{name}@example.org"] for i, name in enumerate("ABCDEFG", 1)]
    write(course / "roster.csv", [["ID number", "Name", "Email"], *people])
    header, *key = rows(course / "key/key.csv")
    table = [
        ["ID number", "Name", "Email", *header[2:]],
        ["002", "", "A@example.org", *key[0][2:]],
        ["0033", "", "C@example.org", *key[2][2:]],
        ["", "D", "", *key[3][2:]],
        ["5", "Eve", "", *key[4][2:]],
    ]
    assert "003: doubtful" in run("mark", course, write(tmp_path / "form.csv", table))[1]
    assert [*outcome(course).values()][:5] == [DOUBTFUL, DOUBTFUL, FULL, DOUBTFUL, FULL]


@pytest.mark.parametrize("name", ["answers-002.json", "002/answers.json", "002/answers-001.json"])
def test_a_file_that_claims_another_student_flags_both(course, run, tmp_path, name):
    (tmp_path / "in/002").mkdir(parents=True)
    hand_in(tmp_path / "in", course, "001", name)
    run("mark", course, tmp_path / "in")
    assert [*outcome(course).values()][:2] == [DOUBTFUL] * 2
    hand_in(tmp_path / "in", course, "001")  # their own file still counts
    assert "001: doubtful" in run("mark", course, tmp_path / "in")[1]
    assert [*outcome(course).values()][:2] == [FULL, DOUBTFUL]


@pytest.mark.parametrize("late", ["in", "late"])
def test_a_late_batch_adds_to_the_marks(course, run, tmp_path, late):
    run("mark", course, course / "key/key.csv")  # a trial, which must not count
    for student in ("001", "002", "003"):
        hand_in(tmp_path / "in", course, student)
    run("mark", course, tmp_path / "in")
    shutil.rmtree(tmp_path / "in")
    hand_in(tmp_path / late, course, "004")
    hand_in(tmp_path / late, course, "002", "again.json", answers={"q1.b": "99"})
    (tmp_path / late / "003 scan.pdf").write_text("working")
    run("mark", course, tmp_path / late)
    run("mark", course, course / "key/key.csv")
    assert [*outcome(course).values()] == [FULL, ("marked", "0"), FULL, FULL, *[NOTHING] * 3]
    assert len(files(course / "marks/feedback")) == 4


def test_a_corrected_identifier_moves_the_mark(course, run, tmp_path):
    header, first, *_ = rows(course / "key/key.csv")
    for claimed in ("002", "001"):
        run("mark", course, write(tmp_path / "a.csv", [header, [claimed, "", *first[2:]]]))
    assert [*outcome(course).values()][:2] == [FULL, NOTHING]


@pytest.mark.parametrize("killed", [False, True])
def test_an_interrupted_redraw_leaves_no_mixture(course, run, monkeypatch, killed):
    before, real, written = files(course), folder.save, []

    def save(path, content):
        written.append(path)
        if len(written) == 6 or (killed and len(written) > 6):
            raise KeyboardInterrupt
        real(path, content)

    (course / "assignment.toml").write_text(ONE_QUESTION + "points = 5\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "save", save)
        run("make", course, "--redraw")
    (course / "assignment.toml").write_text(ONE_QUESTION)
    if killed:
        assert "make was stopped" in run("mark", course, course / "key/key.csv")[1]
        assert "edited" not in run("make", course)[1]
    assert files(course) == before


@pytest.mark.parametrize("name", ["working.xlsx", "working.csv", "data.json", "work.zip"])
def test_working_is_an_attachment(course, run, tmp_path, name):
    hand_in(tmp_path / "in/Somebody", course, "001")
    write(tmp_path / "in/Somebody" / name, [["x", "y"], [1, 2]])
    write(tmp_path / f"in/002 {name}", [["x", "y"], [1, 2]])
    assert "damaged" not in run("mark", course, tmp_path / "in")[1]
    assert [*outcome(course).values()][:2] == [FULL, ("attachment", "")]


def test_answers_to_a_classmates_problem_wait_for_a_person(course, run, tmp_path):
    table = rows(course / "key/key.csv")
    table[1][2:] = table[5][2:]
    table[2][3] = table[6][3]  # one number fits by chance
    said = run("mark", course, write(tmp_path / "a.csv", table))[1]
    assert "right for that of '005'" in " ".join(said.split())
    assert [status for status, _ in outcome(course).values()] == ["other problem", *["marked"] * 6]
    assert rows(course / "marks/upload.csv")[1] == ["001", "1", ""]


def test_marks_by_hand_are_kept(course, run, tmp_path):
    (course / "assignment.toml").write_text(ONE_QUESTION + "by_hand = { sketch = 2 }")
    for student in ("001", "002"):
        hand_in(tmp_path / "in", course, student)
    run("mark", course, tmp_path / "in")
    assert outcome(course)["001"] == ("by hand", "")

    book = openpyxl.load_workbook(course / "marks/marks.xlsx")
    assert [book.active["I1"].value, book.active["J1"].value] == ["q1.sketch", "override"]
    book.active["I2"], book.active["J4"] = 1.5, 4
    book.save(course / "marks/marks.xlsx")
    header, *table = rows(course / "marks/marks.csv")
    table[1][0], table[1][8] = "2", "3"
    write(course / "marks/marks.csv", [header, *table])
    assert "from 0 to 2" in " ".join(run("mark", course)[1].split())
    table[1][8] = "0,5"
    write(course / "marks/marks.csv", [header, *reversed(table)], delimiter=";")
    for _ in range(2):
        assert "(new)" not in run("mark", course, tmp_path / "in")[1]
        assert [total for _, total in outcome(course).values()][:4] == ["7.5", "6.5", "4", ""]
    assert "sketch: marked by hand. (1.5 of 2)" in (course / "marks/feedback/001.txt").read_text()


def test_a_late_table_with_the_same_name_and_answers_takes_nobodys_marks(course, run, tmp_path):
    fixed = "points = [0, 2]\nlabels = [-1, 1]"
    (course / "assignment.toml").write_text(ONE_QUESTION.replace('kind = "hard_margin"', fixed))
    run("make", course, "--redraw")
    for student in ("001", "002"):
        table = [["id", "q1.w", "q1.b", "q1.support"], [student, 1, -1, "1, 2"]]
        said = run("mark", course, write(tmp_path / "a.csv", table))[1]
    assert [*outcome(course).values()][:2] == [FULL, FULL] and "still count for 1" in said


@pytest.mark.parametrize(("counter", "zeros"), [("Student No", ""), ("ID", "00")])
def test_a_column_that_counts_the_rows_yields_to_the_others(course, run, tmp_path, counter, zeros):
    header, *key = rows(course / "key/key.csv")
    key[5][0] = "0O6"
    table = [[f"{zeros}{i}", row[0], *row[2:]] for i, row in enumerate(reversed(key), start=1)]
    run("mark", course, write(tmp_path / "form.csv", [[counter, "学号", *header[2:]], *table]))
    assert [*outcome(course).values()] == [*[FULL] * 5, NOTHING, FULL]


def test_two_columns_of_small_numbers_are_not_guessed_between(course, run, tmp_path):
    header, *key = rows(course / "key/key.csv")
    table = [["ID", "Kennung", *header[2:]], [1, 5, *key[4][2:]], [2, 3, *key[2][2:]]]
    status, said = run("mark", course, write(tmp_path / "form.csv", table))
    assert status == 2 and "'ID' and 'Kennung'" in said


@pytest.mark.parametrize(
    ("later", "earlier", "expected"),
    [
        ("2026/03/02 1:05:00 PM GMT+1", "2026/03/02 11:00:00 AM GMT+1", FULL),
        ("01.11.26 08:00", "31.10.26 09:00", FULL),
        ("3/2/2026 9:00:00", "2/3/2026 9:00:00", ("repeated", "")),  # either may be the later one
    ],
)
def test_the_last_attempt_is_the_one_with_the_latest_time(
    course, run, tmp_path, later, earlier, expected
):
    header, right, *_ = rows(course / "key/key.csv")
    wrong = [*right[:-1], "99"]
    table = [["Timestamp", *header], [later, *right], [earlier, *wrong]]
    run("mark", course, write(tmp_path / "form.csv", table), "--last")
    assert outcome(course)["001"] == expected
