"""The sheets as a browser, Python, pdfLaTeX and Moodle read them."""

import base64
import json
import re
import shutil
import subprocess
from itertools import product
from math import hypot
from xml.etree import ElementTree

import pytest

from svmqp import homework
from svmqp.display.polygons import area
from svmqp.homework.assignment import read_assignment
from svmqp.homework.batch.roster import Student
from svmqp.homework.papers import latex, notebook, webpage
from svmqp.homework.papers.sheet import Sheet
from svmqp.homework.papers.sketch import sketch
from svmqp.homework.planting.kinds import plan, plant
from svmqp.homework.planting.variant import Variant
from tests.homework.desk import ONE_QUESTION, files, outcome, rows, write
from tests.playground.hand import chromium

HEAD = ONE_QUESTION.partition("[[")[0]
LONG = ["a.very.long.address" * 4 + "@example.org", r"\input{x} 50% $a_b$ Zoë 李 " + "Wolfe" * 25]
AT_THE_LIMITS = """
title = '5% & more'
instructions = 'It costs $5 or $6. Write $λ \\le \\text{<b>}$.'
[[question]]
kind = "soft_margin"
points = 20
dimension = 3
marks = { w = 1, b = 1, alpha = 1, xi = 1, margin = 1, support = 1, primal = 1, dual = 1 }
[[question]]
kind = "qp"
variables = 5
inequalities = 10
equalities = 1
marks = { x = 1, lam = 1, nu = 1, active = 1, objective = 1, primal = 1, dual = 1 }
"""


def test_sheets_hold_neither_the_seed_nor_the_key(course, monkeypatch):
    assert not any(b"no secret" in content for content in files(course / "sheets").values())
    # With every answer hidden from them, the sheets come out the same.
    assignment = read_assignment(course / "assignment.toml")
    own = Sheet(assignment, Student("001", "1"), assignment.variants("001"))
    own.variants[0].answer.update(dict.fromkeys(own.variants[0].answer))
    monkeypatch.setattr(Variant, "model", None)
    texts = {
        "tex": latex.document([latex.sheet_pages(own)]),
        "ipynb": notebook.sheet_notebook(own),
        "html": webpage.sheet_html(own),
    }
    assert texts == {end: (course / f"sheets/001.{end}").read_text("utf-8") for end in texts}


def test_the_one_cell_of_the_notebook_saves_what_it_shows(course, run, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    cells = json.loads((course / "sheets/007.ipynb").read_text("utf-8"))["cells"]
    (code,) = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    *_, w, b, support = rows(course / "key/key.csv")[-1]
    code = code.replace('w": r""', f'w": r"{w}"').replace('support": r""', f'support": {support}')
    exec(code.replace('b": r""', 'b": ...'), {})
    run("mark", course, tmp_path / "in")
    assert outcome(course)["007"] == ("marked", "4")
    for quotes in ('r"{}"', '"{}"'):  # a student may type over the r
        exec(
            code.replace('b": r""', 'b": ' + quotes.format(rf"\frac{{{b.strip(chr(39))}}}{{1}}")),
            {},
        )
        run("mark", course, tmp_path / "in")
        assert outcome(course)["007"] == ("marked", "6")
    (image,) = re.findall(r"base64,([^)]+)", json.dumps(cells))
    assert len(ElementTree.fromstring(base64.b64decode(image)).findall("{*}circle")) == 6


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["qp", "lp", "projection"])
def test_each_number_stands_on_its_own_line_alone(kind, seed):
    variant = plant(plan(kind, {}), seed)
    canvas = sketch(variant, solved=False)
    (left, right), (bottom, top) = canvas.limits
    across, up = canvas.size[0] / (right - left), canvas.size[1] / (top - bottom)
    for (x, y), name in canvas.labels:
        centimetres = [
            abs(a * (left + x / across) + b * (bottom + y / up) - h) / hypot(a / across, b / up)
            for (a, b), h in zip(variant.data["G"], variant.data["h"], strict=True)
        ]
        assert centimetres.pop(int(name) - 1) < 0.01 and min(centimetres) > 0.25
    assert left < variant.answer["x"][0] < right and bottom < variant.answer["x"][1] < top
    assert area(canvas.paths[0][0]) > 1.5  # square centimetres
    assert {"x1", "x2"} <= {word for _, word, _ in canvas.words}


def test_the_moodle_bank_has_the_numbers_that_mark_accepts(course, run, tmp_path):
    (course / "assignment.toml").write_text(ONE_QUESTION.replace("b = 2", "b = 2.25, alpha = 4"))
    assert "q1 10.25" in run("make", course)[1]
    category, *questions = ElementTree.parse(course / "key/moodle.xml").getroot()
    assert category.findtext("category/text") == "$course$/top/Homework/q1"
    table = [["id", "q1.w", "q1.b", "q1.alpha", "q1.support"]]
    for i, question in enumerate(questions, start=1):
        assert question.get("type") == "cloze" and question.findtext("name/text")
        gaps = re.findall(r"\{(\d+):[A-Z]+:=([^:~]+).*?~%0%([^:}]+)", question[1][0].text)
        weights, answers, wrong = zip(*gaps, strict=True)
        weights = [*map(int, weights)]
        assert sum(weights) == pytest.approx(1000, abs=5) and weights[2] == 220
        assert not any(n for n, a in zip(weights[:-1], answers, strict=False) if not float(a))
        # Moodle draws a box as wide as its longest answer.
        assert len(set(wrong[:-1])) == 1 and all(
            map(int.__le__, map(len, answers), map(len, wrong))
        )
        numbers = [str(float(answer)) for answer in answers[:-1]]
        table.append([i, " ".join(numbers[:2]), numbers[2], " ".join(numbers[3:]), answers[-1]])
    run("mark", course, write(tmp_path / "moodle.csv", table))
    assert [*outcome(course).values()] == [("marked", "10.25")] * 7


def compiled(path):
    """The text of each page. Nothing may stick out of one."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
    log = subprocess.run(words, cwd=path.parent, capture_output=True, timeout=300).stdout
    assert b"Output written" in log and b"Fatal" not in log, log[-1500:]
    assert not re.findall(rb"Overfull \\[hv]box \(\d\d.*", log)
    text = subprocess.check_output(
        ["pdftotext", "-layout", path.with_suffix(".pdf"), "-"], encoding="utf-8"
    )
    return text.split("\f")[:-1]


@pytest.mark.slow
def test_nothing_runs_off_the_paper_at_the_limits(tmp_path, run):
    (tmp_path / "assignment.toml").write_text(HEAD + AT_THE_LIMITS, encoding="utf-8")
    write(tmp_path / "roster.csv", [["id", "name"], LONG, ["007", "B"]])
    assert run("make", tmp_path)[0] == run("mark", tmp_path, tmp_path / "key/key.xlsx")[0] == 0
    assert set(outcome(tmp_path).values()) == {("marked", "15")}
    pages = compiled(tmp_path / "class.tex")
    heads = [page.split()[0] for page in pages]
    assert heads == sorted(heads, reverse=True) and set(heads) == {LONG[0], "007"}
    assert "Wolfe" * 25 in "".join(pages[0].split()) and "It costs $5 or $6" in pages[0]
    compiled(tmp_path / "key/007.tex")


@pytest.mark.slow
def test_every_kind_and_every_shipped_question_compiles_and_earns_full_marks(tmp_path, run):
    parts = {"kernel": "b alpha margin support", "regression": "w b alpha alpha_star xi support"}
    parts |= dict.fromkeys(["hard_margin", "soft_margin"], "w b alpha margin support")
    parts |= dict.fromkeys(["qp", "lp", "projection"], "x lam active")
    text = HEAD
    for (kind, names), degenerate in product(parts.items(), ("false", "true")):
        marks = ", ".join(f"{name} = 1" for name in [*names.split(), "objective", "primal", "dual"])
        text += f"[[question]]\nkind = '{kind}'\ndegenerate = {degenerate}\nmarks = {{{marks}}}\n"
    (tmp_path / "assignment.toml").write_text(text)
    write(tmp_path / "roster.csv", [["id"], ["a_1"]])
    assert run("copy", tmp_path, *homework.questions())[0] == run("make", tmp_path)[0] == 0
    assert run("mark", tmp_path, tmp_path / "key/key.csv")[0] == 0
    (row,) = rows(tmp_path / "marks/marks.csv")[1:]
    assert row[3] == row[4], (tmp_path / "marks/feedback/a_1.txt").read_text("utf-8")
    pytest.importorskip("nbformat").validate(
        json.loads((tmp_path / "sheets/a_1.ipynb").read_bytes())
    )
    for name in ("sheets/a_1.tex", "key/a_1.tex", "key/_derivations.tex"):
        compiled(tmp_path / name)


@pytest.mark.slow
def test_the_page_keeps_a_draft_and_saves_the_answers_on_a_phone(tmp_path, run):
    course = tmp_path / "hw"
    course.mkdir()
    (course / "assignment.toml").write_text(
        HEAD + AT_THE_LIMITS.replace(", primal = 1, dual = 1", ""), encoding="utf-8"
    )
    write(course / "roster.csv", [["id", "name"], ['a"</script>', LONG[1]]])
    assert run("copy", course, "simplex")[0] == run("make", course)[0] == 0
    header, key = rows(course / "key/key.csv")
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "color_scheme": "dark"}
    with chromium() as browser, browser.new_context(**phone) as context:
        page, fetched = context.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address := next((course / "sheets").glob("*.html")).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator("mfrac").count() and not page.locator("math b").count()
        for box, answer in zip(header[2:], key[2:], strict=True):
            page.fill(f'[name="{box}"]', answer.lstrip("'"))
        page.reload()
        with page.expect_download() as download:
            page.click("button")
        download.value.save_as(tmp_path / "in" / download.value.suggested_filename)
        assert set(fetched) == {address}
        assert run("mark", course, tmp_path / "in")[0] == 0
        assert [*outcome(course).values()] == [("marked", "21")]
        page.goto((course / "marks/class.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        ink = page.evaluate("getComputedStyle(document.querySelector('svg text')).fill")
        assert ink == "rgb(255, 255, 255)"
