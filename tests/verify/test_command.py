import re

import pytest

from tests.problems import BACKENDS, CASE_FOLDER, CASES, public_data

SIGNS = CASE_FOLDER / "signs.csv"


@pytest.mark.slow
def test_the_suite_passes_on_every_backend_and_fits_a_screen(run):
    status, text = run()
    assert status == 0
    assert text.count(" pass ") + text.count(" pass\n") == 16 * len(BACKENDS)
    assert len(text.splitlines()) <= 24


@pytest.mark.slow
def test_the_suite_can_fail(run):
    status, document = run("--backend", "clarabel", "--raw", "--tol", "1e-14", "--json")
    assert (status, document["passed"], len(document["runs"])) == (1, False, 16)


@pytest.mark.parametrize("backend", ["OSQP", "smo", "ipm"])
def test_json_has_the_promised_shape(run, backend):
    status, document = run(SIGNS, "--hard", "--backend", backend, "--json")
    (result,) = document["runs"]
    assert (status, document["format"], document["passed"]) == (0, 1, True)
    assert (result["backend"], result["passed"], result["n_support"]) == (backend.lower(), True, 2)
    figures = [result["primal_objective"], result["dual_objective"], *result["w"], result["b"]]
    assert figures == pytest.approx([0.25, 0.25, 0.5, 0.5, -2.5])
    assert result["relative_gap"] < 1e-10 and all(check["passed"] for check in result["checks"])


@pytest.mark.parametrize("name", CASES)
def test_the_hard_cases_have_their_exit_status(run, name):
    case, expected = CASES[name], CASES[name]["expected"]
    margin = ["--hard"] if case["C"] is None else ["-C", case["C"]]
    parameters = [f"--{key}={value}" for key, value in case["params"].items()]
    status, document = run(
        CASE_FOLDER / case["file"], *margin, "--kernel", case["kernel"], *parameters, "--json"
    )
    statuses = {
        None: 0,
        "single_class": 2,
        "C_not_positive": 2,
        "not_separable": 3,
        "kernel_not_psd": 3,
    }
    assert status == statuses[expected.get("refusal")]
    if status == 0:
        assert document["runs"][0]["dual_objective"] == pytest.approx(expected["objective"])
    else:
        assert ("certificate" in document["error"]) == (status == 3)


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["absent.csv"], "absent.csv"),
        ([SIGNS, "--backend", "magic"], "Unknown back-end"),
        ([SIGNS, "--kernel", "rbf", "--gamma", "0"], "gamma must be positive"),
        ([SIGNS, "-C", "1/0"], "invalid number"),
        ([SIGNS, "--hard", "-C", "1"], "not allowed"),
        ([SIGNS, "--tol", "nan"], "tol must be positive"),
        ([SIGNS, "--label", "x1"], "--positive"),
        ([SIGNS, "--plot", "a.doc"], ".png"),
        ([SIGNS, "--report", SIGNS], "would replace"),
        ([SIGNS, "--report", "absent/a.html"], "folder that exists"),
        ([SIGNS, "--solution", SIGNS], "as JSON"),
        ([SIGNS, "--kernel", "rbf", "--exact"], "RBF"),
        ([SIGNS, "--report", "r.pdf"], "End it in .html"),
        ([SIGNS, "-C", "1", "-C", "2"], "given twice"),
        ([SIGNS, "--tol", "1e-3", "--tol", "1e-6"], "given twice"),
        ([SIGNS, "--plot", "a.png", "--plot", "b.png"], "given twice"),
        ([SIGNS, "--header", "--no-header"], "given twice"),
        ([SIGNS, "--time-limit", "0"], "--time-limit must be positive"),
        (["--hard"], "Give a FILE"),
        (["--nonsense"], "--help"),
    ],
)
def test_bad_input_is_status_2_in_text_and_json(run, argv, message):
    status, text = run(*argv)
    assert status == 2 and message in text
    status, document = run(*argv, "--json")
    assert status == 2 and message in document["error"]["message"]


def test_raw_exact_and_projected(run):
    assert "unpolished" in run(SIGNS)[1] and "unpolished" not in run(SIGNS, "--raw")[1]
    status, text = run(SIGNS, "-C", "1/3", "--exact")
    assert status == 0 and "-5/2" in text.replace("−", "-")
    status, text = run(CASE_FOLDER / "sigmoid.csv", "--kernel", "sigmoid", "--project")
    assert status == 0 and "projected" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_students_solution(run, tmp_path, encoding):
    answer = tmp_path / "answer.json"
    answer.write_text('{"w": [0.5, 0.5], "b": 2.5}', encoding=encoding)
    status, text = run(SIGNS, "--hard", "--solution", answer)
    assert status == 1 and "Hint" in text
    assert run(SIGNS, "--hard", "--solution", answer, "--offset", "minus")[0] == 0


@pytest.mark.slow
def test_the_page_is_self_contained_and_keeps_text_as_text(run, tmp_path):
    data, page, picture = (tmp_path / name for name in ("a&b.csv", "out.html", "out.svg"))
    data.write_text("$x_1$,<script>,[bold]\n0,0,50%\n2,0,<b>$\\x$\n0,2,<b>$\\x$\n")
    status, text = run(data, "--hard", "--exact", "--report", page, "--plot", picture)
    html = page.read_text(encoding="utf-8")
    assert status == 0 and "[bold]" in text and "<script>" in text
    assert "&lt;script&gt;" in html and "<script" not in html + picture.read_text(encoding="utf-8")
    assert [source[:14] for source in re.findall(r'(?:src|href)="([^"]*)', html)] == [
        "data:image/png"
    ]
    for part in (
        "margin of point 2",
        "The primal on clarabel",
        "The dual on clarabel",
        "duality gap",
    ):
        assert part in html


def test_penguins_as_the_file_stands(run):
    options = [public_data("penguins.csv"), "--label", "species", "--positive", "Gentoo"]
    status, text = run(*options)
    assert status == 2 and "--drop-missing" in text
    status, text = run(*options, "--drop-missing", "--drop", "year", "--scale", "standard")
    assert status == 0 and "333" in text


@pytest.mark.parametrize("backend", ["clarabel", "smo", "ipm"])
def test_a_solve_that_ran_out_of_time_says_so(run, backend):
    data = CASE_FOLDER / "singular_gram.csv"
    status, text = run(
        data, "--backend", backend, "--time-limit", "1e-12", "--raw", "--tol", "1e-14"
    )
    assert status == 1 and "time limit" in text


def test_a_negative_fraction_is_a_value(run):
    status, text = run(SIGNS, "--kernel", "poly", "--degree", "1", "--coef0", "-1/2")
    assert status == 0 and "coef0=Fraction(-1, 2)" in text


def test_the_suite_leaves_out_what_a_method_cannot_take(run):
    status, text = run("--backend", "ipm")
    assert status == 0 and "all 11 runs" in text and "ipm was not asked" in text


def test_a_flag_may_be_repeated_with_the_same_value(run):
    assert run(SIGNS, "-C", "2", "-C", "2.0", "--backend", "smo", "--backend", "SMO")[0] == 0


def test_the_size_limit_advises_flags(run, write):
    rows = "".join(f"{i % 97},{i % 89},{i % 2}\n" for i in range(20_000))
    status, text = run(write("many.csv", rows), "--kernel", "rbf")
    assert status == 2 and "--backend smo" in text and not re.search(r"backend=|=True", text)


def test_a_label_is_not_taken_for_advice(run, write):
    path = write("points.csv", "x,class\n0,tol=1\n1,polish=True\n")
    assert "'polish=True' (1 row)" in run(path, "--backend", "smo")[1]
