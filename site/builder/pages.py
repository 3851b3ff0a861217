"""The front page, the manual and the lessons, as Sphinx writes them."""

import re
import shutil
import sys
from pathlib import Path

from builder import ROOT, SOURCES, api, run


def write(out: Path, work: Path, wheel: Path, *, repository: str, solutions: bool) -> None:
    """Lay the sources out in `work` as in the repository, so that their links hold, and build.

    `work/notebooks` holds the executed lessons already. Sphinx's warnings stop nothing.
    """
    shutil.copytree(SOURCES / "pages", work, dirs_exist_ok=True)
    for name in ("docs", "examples"):  # a link to an example becomes a download
        shutil.copytree(ROOT / name, work / name, dirs_exist_ok=True)
    for name in ("README.md", "CHANGELOG.md", "LICENSE", "notebooks/README.md"):
        shutil.copyfile(ROOT / name, work / name)
    if solutions:
        shutil.copytree(ROOT / "notebooks/solutions", work / "notebooks/solutions")
    api.write(work / "api")
    source = f"The source code is at <{repository}>." if repository else ""
    install = (work / "install.md").read_text(encoding="utf-8")
    install = install.format(wheel=wheel.name, repository=source)
    (work / "install.md").write_text(install, encoding="utf-8")
    with (work / "index.md").open("a", encoding="utf-8") as front:
        front.write(contents(work))
    options = ["--quiet", "--builder=html", f"--doctree-dir={work / '.doctrees'}"]
    warnings = run("sphinx", *options, str(work), str(out), cwd=ROOT)  # autodoc imports from there
    print(warnings.replace(str(work), "."), end="", file=sys.stderr)


def contents(work: Path) -> str:
    """The tables of contents. The manual has the README's groups, with any other page last."""

    def found(pattern: str) -> list[str]:
        return sorted(path.relative_to(work).as_posix() for path in work.glob(pattern))

    groups = manual_groups((work / "README.md").read_text(encoding="utf-8"))
    listed = [page for pages in groups.values() for page in pages]
    groups.setdefault("Reference", [])
    groups["Reference"] += [page for page in found("docs/**/*.md") if page not in listed]
    groups["Reference"] += found("api/index.rst") + found("CHANGELOG.md")
    parts = {
        "Start": ["Overview <README.md>", "install.md"],
        **groups,
        "Lessons": ["notebooks/README.md", *found("notebooks/*.ipynb")],
        "Worked answers": found("notebooks/solutions/*.md"),
    }
    return "".join(
        "\n".join(["", "```{toctree}", f":caption: {caption}", ":maxdepth: 1", *pages, "```\n"])
        for caption, pages in parts.items()
        if pages
    )


def manual_groups(readme: str) -> dict[str, list[str]]:
    """The pages that are linked under each ### heading of the README's manual, once each."""
    manual = readme.partition("\n## Manual")[2].partition("\n## ")[0]
    opening, *headed = re.split(r"^### +(.*)$", manual, flags=re.MULTILINE)
    sections = zip(headed[::2], headed[1::2], strict=True) if headed else [("Manual", opening)]
    group_of: dict[str, str] = {}
    for heading, text in sections:
        for page in re.findall(r"\]\((docs/[^)#]*\.md)\)", text):
            group_of.setdefault(page, heading.strip())
    groups: dict[str, list[str]] = {}
    for page, heading in group_of.items():
        groups.setdefault(heading, []).append(page)
    return groups
