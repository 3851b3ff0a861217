"""A problem that is typed as on paper, in a file or on the command line."""

import pytest

BAKERY = """# What shall we bake?
max 3 bread + 2 cake
subject to
flour: 2 bread + cake <= 10
oven:  bread + 3 cake <= 15
bread, cake >= 0
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_sense_and_its_names(run, tmp_path, encoding):
    (tmp_path / "bakery.txt").write_text(BAKERY.replace("<=", "≤"), encoding=encoding)
    status, document = run(tmp_path / "bakery.txt", "--exact", "--json")
    (answer,) = document["runs"]
    assert status == 0 and document["exact"]["prices"]["flour"] == "7/5"
    assert answer["values"] == pytest.approx({"bread": 3, "cake": 4})
    assert [answer["primal_objective"], answer["dual_objective"]] == pytest.approx([17, 17])


def test_a_variable_of_a_typed_file_may_be_negative_unlike_one_of_an_lp_file(run, write):
    text = "minimize\n x\nsubject to\n x >= -2\n"
    for name, content, optimum in (("a.txt", text, -2), ("b.txt", text + "End\n", 0)):
        run_of = run(write(name, content), "--json")[1]["runs"][0]
        assert run_of["primal_objective"] == pytest.approx(optimum)


def test_a_problem_on_the_command_line(run):
    status, text = run("min x^2 + 2y^2 st x + y >= 3", "--exact")
    assert status == 0 and "read as" in text and "objective = 6" in text
    assert run("hard margin: (0,0)-, (2,0)+, (0,2)+", "--json")[1]["runs"][0]["b"] == pytest.approx(
        -1
    )
    assert run("min x + 2y st x^2 + y^2 <= 1", "--json")[1]["runs"][0]["primal_objective"] == (
        pytest.approx(-(5**0.5))
    )


def test_mistakes_are_named(run):
    assert run("min x^2 st x > 1")[0] == 2
    assert run("max x st x >= 1")[0] == 3
    status, text = run("max_flow.mps")
    assert status == 2 and "max_flow.mps" in text and "read as" not in text


def test_a_table_whose_header_begins_with_min_is_points(run, write):
    table = "min temp,max temp,rain\n0,0,no\n2,0,yes\n0,2,yes\n"
    assert run(write("weather.txt", table), "--hard", "--json")[1]["runs"][0]["b"] == pytest.approx(
        -1
    )


@pytest.mark.parametrize(
    "text", [BAKERY, "min x + 2y st x^2 + y^2 <= 1", "min |x| + |y| + |z| st x + y + 2z >= 2"]
)
def test_every_file_is_written(run, tmp_path, text):
    names = {"--report": "out.html", "--plot": "out.png", "--worked": "out.md"}
    options = [word for flag, name in names.items() for word in (flag, tmp_path / name)]
    assert run(text, "--exact", *options)[0] == 0
    assert all((tmp_path / name).stat().st_size > 300 for name in names.values())
    assert "Every check passed" in (tmp_path / "out.html").read_text(encoding="utf-8")
