"""Reading and writing the files of an assignment, as a lecturer and a student would."""

import csv
import json

import openpyxl

ONE_QUESTION = """format = 1
seed = "an example, and no secret"
[[question]]
kind = "hard_margin"
marks = { w = 3, b = 2, support = 1 }
"""


def write(path, rows, **dialect):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **dialect).writerows(rows)
    return path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def outcome(course):
    return {row[0]: (row[2], row[3]) for row in rows(course / "marks/marks.csv")[1:]}


def hand_in(folder, course, student, name=None, **changes):
    header, *key = rows(course / "key/key.csv")
    cells = next(row for row in key if row[0] == student)[2:]
    answers = {box: cell.lstrip("'") for box, cell in zip(header[2:], cells, strict=True)}
    folder.mkdir(parents=True, exist_ok=True)
    work = {"format": 1, "student": student, "answers": answers} | changes
    (folder / (name or f"answers-{student}.json")).write_text(json.dumps(work))


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
