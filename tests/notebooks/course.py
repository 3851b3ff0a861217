"""The lessons, their exercises and their worked solutions, as the tests read them."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(path.stem for path in FOLDER.glob("*.ipynb"))


def cells_of(lesson, folder=FOLDER):
    return json.loads((folder / f"{lesson}.ipynb").read_text(encoding="utf-8"))["cells"]


def has_tag(cell, *tags):
    return bool(set(tags) & set(cell["metadata"].get("tags", ())))


def is_exercise(cell):
    return has_tag(cell, "exercise")


def code_of(lesson, *, without=()):
    """The code of each cell after the set-up, but for those with one of these tags."""
    cells = (cell for cell in cells_of(lesson) if cell["cell_type"] == "code")
    return ["".join(cell["source"]) for cell in cells if not has_tag(cell, "setup", *without)]


def setup_of(lesson, folder=FOLDER):
    """The code of the first cell."""
    first = next(cell for cell in cells_of(lesson, folder) if cell["cell_type"] == "code")
    assert has_tag(first, "setup")
    return "".join(first["source"])


def blanks_of(lesson):
    """The code of each exercise as a student finds it, by the exercise's number."""
    return _by_number("".join(cell["source"]) for cell in cells_of(lesson) if is_exercise(cell))


def solutions_of(lesson):
    """The code of each worked solution, by the exercise's number."""
    page = (FOLDER / "solutions" / f"{lesson}.md").read_text(encoding="utf-8")
    return _by_number(re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL))


def _by_number(sources):
    return {re.search(r'grade\(\s*"([\d.]+)"', source)[1]: source for source in sources}
