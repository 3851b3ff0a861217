"""The build's own decisions, on small stand-ins for Pyodide and for the lessons."""

import hashlib
import json
import re
import runpy

import pytest
from builder import ROOT, BuildError, api, apps, pages, runtime

import svmqp

BUILD = runpy.run_path(str(ROOT / "site/build.py"))


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


def distribution(folder, python="3.14.0"):
    def package(file, *depends):
        digest = hashlib.sha256(file.encode()).hexdigest()
        return {"file_name": file, "sha256": digest, "depends": depends, "version": "1"}

    packages = {"a": package("a.whl", "B_c"), "b-c": package("b.whl"), "d": package("d.whl")}
    fill(folder, *runtime.CORE, "a.whl", "b.whl", "d.whl")
    lock = {"info": {"python": python}, "packages": packages}
    (folder / runtime.LOCK).write_text(json.dumps(lock))
    return runtime.Distribution.read(folder)


def test_only_the_packages_that_are_needed_are_copied(tmp_path):
    distribution(tmp_path / "whole").copy(["a"], tmp_path / "part")
    assert sorted(path.name for path in tmp_path.glob("part/*.whl")) == ["a.whl", "b.whl"]
    assert list(runtime.Distribution.read(tmp_path / "part").packages) == ["a", "b-c"]


def test_a_wrong_distribution_is_refused(tmp_path):
    with pytest.raises(BuildError, match=r"has no pyodide-lock\.json"):
        runtime.Distribution.read(tmp_path)
    with pytest.raises(BuildError, match=r"holds Python 3\.12"):
        distribution(tmp_path, "3.12.7")
    damaged = distribution(tmp_path)
    (tmp_path / "b.whl").write_text("half a file")
    with pytest.raises(BuildError, match=r"b\.whl is missing or damaged"):
        damaged.copy(["a"], tmp_path / "part")
    with pytest.raises(BuildError, match="lists no package numpy"):
        damaged.wheel("numpy")


def test_a_folder_of_other_things_is_never_written_to(tmp_path):
    fill(tmp_path, "docs/thesis.tex")
    for out in (tmp_path, tmp_path / "docs/thesis.tex"):
        with pytest.raises(BuildError, match="neither empty nor an earlier build"):
            BUILD["check_target"](out)


def test_a_new_build_replaces_the_last_and_keeps_what_stood_beside_it(tmp_path):
    parts = (".nojekyll", "svmqp-1.whl")
    out = fill(tmp_path / "out", *parts, "docs/old.html", "CNAME")
    BUILD["check_target"](out)
    BUILD["publish"](fill(tmp_path / "new", *parts, "docs/new.html"), out)
    assert [path.name for path in out.glob("docs/*")] == ["new.html"] and (out / "CNAME").exists()


def test_the_manual_has_the_groups_of_the_readme_and_no_page_is_lost(tmp_path):
    fill(tmp_path, "docs/a.md", "docs/b.md", "docs/c.md", "docs/new.md", "notebooks/99_new.ipynb")
    (tmp_path / "README.md").write_text(
        "[A](docs/a.md)\n## Manual\n### Tutorials\n| [B](docs/b.md) | |\n| [A](docs/a.md) | |\n"
        "### Reference\n- [C](docs/c.md), and [B](docs/b.md) again\n"
    )
    found = re.findall(r"(?:caption: |docs/|notebooks/)(\w+)", pages.contents(tmp_path))
    assert " ".join(found) == "Start Tutorials b a Reference c new Lessons README 99_new"


def test_the_reference_has_every_public_name():
    entries = re.findall(r"auto\w+:: (\w+)", api.page("svmqp"))
    assert set(svmqp.__all__) - set(entries) <= {"kernels"} and "svmqp.kernels" in api.MODULES


def test_cvxpy_is_copied_only_with_all_that_it_needs(tmp_path):
    whole = distribution(tmp_path)
    assert whole.has("a") and not whole.has("unlisted")
    (tmp_path / "b.whl").unlink()
    assert not whole.has("a")


@pytest.mark.slow
def test_a_lesson_that_raises_stops_the_build(tmp_path):
    nbformat = pytest.importorskip("nbformat")
    lessons = pytest.importorskip("builder.lessons")
    cells = [nbformat.v4.new_code_cell("1 / 0")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "01_bad.ipynb")
    with pytest.raises(BuildError, match=r"(?s)01_bad\.ipynb does not run.*ZeroDivisionError"):
        lessons.execute(tmp_path / "01_bad.ipynb")


def test_the_official_files_are_named_as_pyodide_names_them(site):
    """That host is never asked, so hold the addresses against the lock file of its version."""
    folder = site / "pyodide"
    if f'"{runtime.VERSION}"' not in (folder / "pyodide.mjs").read_text(encoding="utf-8"):
        pytest.skip("The site has another version of Pyodide than the pinned one.")
    files = {name: folder / file for name, file in runtime.OFFICIAL_WHEELS.items()}
    assert all(file.is_file() for file in files.values())
    first = [folder / "pyodide.asm.wasm", folder / runtime.STDLIB]
    first += [file for name, file in files.items() if name in apps.AT_ONCE]
    assert sum(file.stat().st_size for file in first) == apps.OFFICIAL_BYTES
