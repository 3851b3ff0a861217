"""The front page, the manual and the lessons, as Sphinx writes them."""

import re
import shutil
import sys
from pathlib import Path

from builder import ROOT, SOURCES, run


def write(out: Path, work: Path, *, solutions: bool) -> None:
    """Lay the sources out in `work` as in the repository, so that their links hold, and build.

    `work/notebooks` holds the executed lessons already. Sphinx's warnings stop nothing.
    """
    shutil.copytree(SOURCES / "pages", work, dirs_exist_ok=True)
    for name in ("docs", "examples"):  # a link to an example becomes a download
        shutil.copytree(ROOT / name, work / name, dirs_exist_ok=True)
    for name in ("README.md", "LICENSE", "notebooks/README.md"):
        shutil.copyfile(ROOT / name, work / name)
    if solutions:
        shutil.copytree(ROOT / "notebooks/solutions", work / "notebooks/solutions")
    with (work / "index.md").open("a", encoding="utf-8") as front:
        front.write(contents(work))
    options = ["--quiet", "--builder=html", f"--doctree-dir={work / '.doctrees'}"]
    warnings = run("sphinx", *options, str(work), str(out))
    print(warnings.replace(str(work), "."), end="", file=sys.stderr)


def contents(work: Path) -> str:
    """The tables of contents. The manual is in the README's order, with any other page last."""

    def found(pattern: str) -> list[str]:
        return sorted(path.relative_to(work).as_posix() for path in work.glob(pattern))

    readme = (work / "README.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| \[.*?\]\((docs/.*?\.md)\)", readme, re.MULTILINE)
    manual = [page for page in found("docs/**/*.md") if page != "docs/start.md"]
    manual.sort(key=lambda page: listed.index(page) if page in listed else len(listed))
    parts = {
        "Start": ["Overview <README.md>", *found("docs/start.md")],
        "Lessons": ["notebooks/README.md", *found("notebooks/*.ipynb")],
        "Reference": manual,
        "Worked answers": found("notebooks/solutions/*.md"),
    }
    return "".join(
        "\n".join(["", "```{toctree}", f":caption: {caption}", ":maxdepth: 1", *pages, "```\n"])
        for caption, pages in parts.items()
        if pages
    )
