"""Every Python example in the README and the manual runs, and every link leads somewhere."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from svmqp.problems import CATALOGUE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
on_every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# Pages whose examples need an optional package.
NEEDS = {"playground.md": "anywidget"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@on_every_page
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    if page.name in NEEDS:
        pytest.importorskip(NEEDS[page.name])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.setattr("svmqp.backends.registry._registered", {})
    monkeypatch.setattr("svmqp.problems.catalogue.CATALOGUE", dict(CATALOGUE))
    namespace = {"__name__": "__main__"}
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    for source in blocks(page, "(?:python|pycon)"):
        if ">>>" in source:
            test = doctest.DocTestParser().get_doctest(source, namespace, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0, capsys.readouterr().out
            namespace = test.globs
        else:
            exec(compile(source, str(page), "exec"), namespace)
    # A shell example may use the files that the page's Python wrote.
    for source in blocks(page, "sh"):
        for name, line in re.findall(r"^python -m (svmqp\.(?:verify|homework)) (.+)", source, re.M):
            main = import_module(f"{name}.command").main
            assert main(shlex.split(line, comments=True)) == 0, line


@on_every_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
