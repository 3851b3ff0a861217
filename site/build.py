"""Build the website: the manual, the executed lessons, the live pages and the lab."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(1, str(ROOT))  # the site shows this checkout, whatever svmqp is installed

from builder import BuildError, run  # noqa: E402

TOOLS = ("myst_nb", "furo", "jupyterlite_pyodide_kernel", "anywidget", "hatchling", "pip")
PARTS = ("pyodide", "apps", "lab", "pages")


def build(
    out: Path,
    pyodide: Path | None = None,
    *,
    solutions: bool = False,
    repository: str = "",
    only: Sequence[str] = PARTS,
    lessons: str = "*",
) -> None:
    """Write the site to `out`, which is touched only once every part has been built."""
    if missing := [name for name in TOOLS if not find_spec(name)]:
        raise BuildError(f'{missing[0]} is missing. In the clone, run: pip install -e ".[site]"')
    from builder import apps, lab, pages, runtime
    from builder.lessons import execute_all

    check_target(out)
    distribution = runtime.Distribution.read(pyodide) if pyodide else None
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        (site := work / "site").mkdir()
        run("hatchling", "build", "--target=wheel", f"--directory={site}", cwd=ROOT)
        (wheel,) = site.glob("*.whl")
        if "pyodide" in only and distribution:
            distribution.copy(lab.packages(distribution), site / "pyodide")
        if "apps" in only:
            print("The live pages", flush=True)
            apps.write(site, wheel, distribution)
        if "lab" in only:
            print("The lab", flush=True)
            own = bool(distribution)
            lab.write(site / "lab", wheel, work / "lab", own_pyodide=own, solutions=solutions)
        if "pages" in only:
            print("The lessons, which take some minutes", flush=True)
            execute_all(work / "pages/notebooks", lessons)
            print("The pages", flush=True)
            pages.write(site, work / "pages", wheel, repository=repository, solutions=solutions)
        (site / ".nojekyll").touch()  # or GitHub Pages may leave out _static and _images
        publish(site, out)


def check_target(out: Path) -> None:
    """Refuse a folder that holds anything but an earlier build."""
    is_site = (out / ".nojekyll").is_file() and any(out.glob("svmqp-*.whl"))
    if out.exists() and not is_site and (out.is_file() or any(out.iterdir())):
        raise BuildError(f"{out} is neither empty nor an earlier build. Name a new folder.")


def publish(site: Path, out: Path) -> None:
    """Replace the parts of an earlier build. What was put beside them, such as CNAME, stays."""
    out.mkdir(parents=True, exist_ok=True)
    for part in site.iterdir():
        if (old := out / part.name).is_dir():
            shutil.rmtree(old)
        shutil.move(part, old)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="a new folder, or an earlier build")
    parser.add_argument(
        "--pyodide",
        type=Path,
        metavar="DIR",
        help="an unpacked Pyodide distribution: the site then asks no other host",
    )
    parser.add_argument("--solutions", action="store_true", help="publish the worked answers too")
    parser.add_argument("--repository", default="", metavar="URL", help="a link to the source")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="build these parts")
    parser.add_argument("--lessons", default="*", metavar="PATTERN", help="as '03_*', for a trial")
    options = parser.parse_args(arguments)
    try:
        build(**vars(options))
    except (BuildError, OSError) as error:
        sys.exit(f"The site was not built. {error}")
    serve = subprocess.list2cmdline(["python", "-m", "http.server", "-d", str(options.out)])
    print(f"The site is in {options.out}. To look at it, run: {serve}")


if __name__ == "__main__":
    main()
