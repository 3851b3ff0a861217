"""A run without an optimum replaces the files of an earlier run, which said that all was well."""

import pytest

GOOD = ("good.json", {"P": [[2]], "c": [1]})
WITHOUT = {
    "infeasible": ("bad.json", {"c": [1], "G": [[1], [-1]], "h": [0, -1]}),
    "unbounded": ("bad.json", {"c": [1]}),
    "not convex": ("bad.json", {"P": [[-1]]}),
    "not separable": ("bad.csv", "0,a\n1,b\n2,a\n", "--hard"),
}


@pytest.mark.parametrize("verdict", WITHOUT)
def test_the_page_and_the_picture_give_the_verdict(run, write, tmp_path, verdict):
    page, picture = tmp_path / "out.html", tmp_path / "out.svg"
    assert run(write(*GOOD), "--report", page, "--plot", picture)[0] == 0
    assert "Every check passed" in page.read_text() and "PASSED" in picture.read_text()
    name, content, *options = WITHOUT[verdict]
    assert run(write(name, content), *options, "--report", page, "--plot", picture)[0] == 3
    text = page.read_text(encoding="utf-8")
    assert "Every check passed" not in text and verdict in text and "Certificate" in text
    assert "PASSED" not in picture.read_text(encoding="utf-8")


def test_the_page_gives_the_duals_objective_with_one_sign(run, write, tmp_path):
    qp = write("qp.json", {"P": [[2]], "G": [[-1]], "h": [-3]})  # the minimum of x² for x ≥ 3 is 9
    run(qp, "--report", tmp_path / "out.html")
    text = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "The dual on clarabel: objective 9" in text and "objective -9" not in text
