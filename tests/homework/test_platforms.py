"""From each platform's roster, through its bulk download, to its grade import."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.homework.desk import outcome, rows, write

EXPORTS = Path(__file__).parent / "platforms"
SETTINGS = """format = 1
title = "HW1"
seed = "an example, and no secret"
roster = "{}"
[[question]]
kind = "hard_margin"
marks = {{ w = 3, b = 2 }}
"""
METADATA = "".join(
    f"submission_90{i}:\n  :submitters:\n  - :name: S\n    :sid: '0041234{i}'\n  :score: 0.0\n"
    for i in (1, 2, 3)
)
# Student One's two attempts, Student Two's file, Student Three's scan, and what else comes.
DOWNLOADS = {
    "canvas.csv": [
        "onestudent_55501_881_answers.json",
        "onestudent_LATE_55501_1882_answers-1.json",
        "twostudent_55502_883_answers.json",
        "threestudent_55503_884_scan.pdf",
    ],
    "moodle_worksheet.csv": [
        "Student One_901_assignsubmission_file/answers.json",
        "Student One_901_assignsubmission_file/answers (1).json",
        "Student Two_902_assignsubmission_file_answers.json",
        "Student Three_903_assignsubmission_file/scan.pdf",
    ],
    "blackboard.xls": [
        "HW_1_sone_attempt_2026-10-05-09-00-00_answers.json",
        "HW_1_sone_attempt_2026-10-05-10-00-00_answers.json",
        "HW_1_stwo_attempt_2026-10-05-09-00-00_answers.json",
        "HW_1_sthree_attempt_2026-10-05-09-00-00_scan.pdf",
        "HW_1_sone_attempt_2026-10-05-09-00-00.txt",
    ],
    "brightspace.csv": [
        "55501-7001 - Student One - Oct 5, 2026 900 AM/answers.json",
        "55501-7001 - Student One - Oct 5, 2026 100 PM/answers.json",
        "55502-7001 - Student Two - Oct 5, 2026 900 AM/answers.json",
        "55503-7001 - Student Three - Oct 5, 2026 900 AM/scan.pdf",
        "index.html",
    ],
    "gradescope.csv": [
        "assignment_1_export/submission_901/answers.json",
        "assignment_1_export/submission_901/answers(2).json",
        "assignment_1_export/submission_902/answers.json",
        "assignment_1_export/submission_903/scan.pdf",
        "assignment_1_export/submission_metadata.yml",
    ],
}
DOWNLOADS["moodle_grades.csv"] = DOWNLOADS["moodle_worksheet.csv"]
IDS = {
    "canvas.csv": ["00412341", "00412342", "sthree"],
    "moodle_grades.csv": ["00412341", "stwo@example.org", "sthree@example.org"],
    "moodle_worksheet.csv": ["sone@example.org", "stwo@example.org", "sthree@example.org"],
    "blackboard.xls": ["00412341", "00412342", "00412343"],
    "brightspace.csv": ["00412341", "00412342", "00412343"],
    "gradescope.csv": ["sone@example.org", "stwo@example.org", "sthree@example.org"],
}
UPLOADS = {
    "canvas.csv": (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (77),Current Score",
        '"One, Student",55501,00412341,sone,A,5,',
    ),
    "moodle_grades.csv": (
        "First name,Last name,ID number,Institution,Department,Email address,"
        "Course total (Real),HW1",
        "Student,One,00412341,,,sone@example.org,-,5",
    ),
    "moodle_worksheet.csv": (
        "\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "Participant 901,Student One,sone@example.org,No submission,5,5.00,Yes,-,-,",
    ),
    "blackboard.xls": (
        "Last Name,First Name,Username,Student ID,Last Access,Availability,"
        "HW1 [Total Pts: 5 Score] |1234",
        "One,Student,sone,00412341,2026-10-01 10:00:00,Yes,5",
    ),
    "brightspace.csv": (
        "OrgDefinedId,Username,Last Name,First Name,Email,"
        "HW1 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator",
        "#00412341,#sone,One,Student,sone@example.org,5,#",
    ),
    "gradescope.csv": (
        "First Name,Last Name,SID,Email,Role,HW1",
        "Student,One,00412341,sone@example.org,Student,5",
    ),
}


@pytest.fixture
def made_from(tmp_path, run):
    def made_from(roster, settings=SETTINGS):
        (course := tmp_path / "hw").mkdir(exist_ok=True)
        shutil.copy(EXPORTS / roster, course)
        (course / "assignment.toml").write_text(settings.format(roster))
        status, said = run("make", course)
        assert status == 0, said
        return course, " ".join(said.split())

    return made_from


def saved(course, index, **changes):
    student, _, w, b = rows(course / "key/key.csv")[1 + index]
    answers = {"q1.w": w, "q1.b": b.lstrip("'")} | changes
    return json.dumps({"format": 1, "student": student, "answers": answers})


def packed(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("roster", DOWNLOADS)
def test_from_the_roster_to_the_upload(made_from, run, tmp_path, roster):
    course, _ = made_from(roster)
    assert [row[0] for row in rows(course / "answers.csv")[1:]] == IDS[roster]
    blank = {"q1.b": ""}
    contents = [saved(course, 0, **blank), saved(course, 0), saved(course, 1, **blank), "%PDF-"]
    download = packed(
        tmp_path / "a.zip", zip(DOWNLOADS[roster], [*contents, METADATA], strict=False)
    )
    assert "--last" in run("mark", course, download)[1]
    status, said = run("mark", course, download, "--last")
    assert [*outcome(course).values()] == [("marked", "5"), ("marked", "3"), ("attachment", "")]
    assert status == 1 and "unknown" not in said and "damaged" not in said
    header, *lines = (course / "marks/upload.csv").read_text("utf-8").splitlines()
    assert header == UPLOADS[roster][0] and UPLOADS[roster][1] in lines
    at = UPLOADS[roster][1].replace(", ", " ").split(",").index("5")
    assert [r[at] for r in rows(course / "marks/upload.csv") if "three" in str(r)] == [""]

    # Unpacked, and with Student One's file uploaded by Student Two.
    shutil.rmtree(course / "marks")
    members = zip(DOWNLOADS[roster][2:], [contents[1], "%PDF-", METADATA], strict=False)
    zipfile.ZipFile(packed(download, members)).extractall(tmp_path / "in")
    run("mark", course, tmp_path / "in")
    assert [*outcome(course).values()][:2] == [("doubtful", "")] * 2


def test_whoever_is_left_out_is_named(made_from):
    assert "test student: 'Student, Test'" in made_from("canvas.csv")[1]
    assert "staff: 'The Lecturer'" in made_from("gradescope.csv")[1]


@pytest.mark.parametrize("form", ["google_quiz.csv", "microsoft_form.csv"])
@pytest.mark.parametrize("roster", ["gradescope.csv", "moodle_grades.csv"])
def test_a_form_is_matched_through_any_identifier(made_from, run, tmp_path, roster, form):
    course, _ = made_from(roster)
    header, *table = rows(EXPORTS / form)
    key = dict(zip(("sone", "stwo", "sthree"), rows(course / "key/key.csv")[1:], strict=True))
    for row in table:
        login = next(cell for cell in row if "@" in cell).partition("@")[0]
        row[header.index("q1.w")], row[header.index("q1.b")] = key[login][2:]
    run("mark", course, write(tmp_path / form, [header, *table]))
    assert [*outcome(course).values()] == [("marked", "5")] * 3


def test_a_student_keeps_their_sheet_when_the_export_changes(made_from):
    before = rows(made_from("moodle_grades.csv")[0] / "key/key.csv")
    after = rows(made_from("moodle_worksheet.csv")[0] / "key/key.csv")
    assert [row[1:] for row in after] == [row[1:] for row in before]


def test_marks_are_scaled_and_never_go_over_another_assignment(made_from, run, tmp_path):
    course, _ = made_from("canvas.csv", SETTINGS.replace("w = 3", "w = 8").replace("HW1", "Week 2"))
    answers = packed(tmp_path / "a.zip", [("a.json", saved(course, 0, **{"q1.b": ""}))])
    assert "scaled from 10 to the 5" in " ".join(run("mark", course, answers)[1].split())
    assert rows(course / "marks/upload.csv")[3][5] == "4"
    table = rows(course / "canvas.csv")
    table[4][5] = "2"
    write(course / "canvas.csv", table)
    run("mark", course)
    header, _, possible, one, *_ = rows(course / "marks/upload.csv")
    assert (header[5:], possible[6], one[6]) == (["Current Score", "Week 2"], "10", "8")


def test_what_is_unpacked_has_limits(made_from, run, tmp_path, monkeypatch):
    course, _ = made_from("canvas.csv")
    inner = packed(tmp_path / "inner.zip", [("../answers.json", saved(course, 0))]).read_bytes()
    members = [
        ("onestudent_55501_1_work.zip", inner),
        ("twostudent_55502_2_answers.json", " " * 10**7),
    ]
    download = packed(tmp_path / "a.zip", members)
    assert "200,000 bytes" in " ".join(run("mark", course, download)[1].split())
    assert [*outcome(course).values()][:2] == [("marked", "5"), ("damaged", "")]
    monkeypatch.setattr("svmqp.homework.batch.downloads.MAX_UNPACKED_BYTES", 10**5)
    assert "several batches" in " ".join(run("mark", course, download)[1].split())
    download.write_bytes(download.read_bytes()[:100])
    assert "Download it again" in " ".join(run("mark", course, download)[1].split())
