"""Copy the lessons to a folder, each with the address from which it installs svmqp."""

import argparse
import re
import shutil
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

# The line of a lesson's first cell, as it stands in the notebook's JSON.
BLANK = r"SOURCE = \"\""


def as_source(address: str) -> str:
    """What pip is given: a wheel, or a repository after "git+". It is never a package's name."""
    if re.fullmatch(r"[\w.:/@%+~=#-]+", address):
        if address.endswith(".whl"):
            return address
        if "://" in address:
            return "git+" + address.removeprefix("git+")
    raise ValueError(
        f"{address!r} is not the address of a wheel or a repository. Give one that ends in .whl "
        "or begins with https://, with any space written as %20."
    )


def write(address: str, out: Path, *, solutions: bool = False) -> None:
    """Fill the folder `out`, which must be new or empty."""
    line = rf"SOURCE = \"{as_source(address)}\""
    if out.exists() and any(out.iterdir()):
        raise ValueError(f"{out} is not empty. Name a new folder, so that no work is overwritten.")
    out.mkdir(parents=True, exist_ok=True)
    for lesson in FOLDER.glob("[0-9][0-9]_*.ipynb"):
        text = lesson.read_text(encoding="utf-8")
        (out / lesson.name).write_text(text.replace(BLANK, line, 1), encoding="utf-8")
    shutil.copy(FOLDER / "README.md", out)
    if solutions:
        shutil.copytree(FOLDER / "solutions", out / "solutions")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="of svmqp's repository or wheel")
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--solutions", action="store_true", help="add the worked answers")
    options = parser.parse_args(arguments)
    try:
        write(options.address, options.out, solutions=options.solutions)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(f"The lessons are in {options.out}.")


if __name__ == "__main__":
    main()
