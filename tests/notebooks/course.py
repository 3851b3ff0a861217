"""The lessons, their exercises and their worked solutions, as the tests read them."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(path.stem for path in FOLDER.glob("*.ipynb"))


def cells_of(lesson):
    return json.loads((FOLDER / f"{lesson}.ipynb").read_text(encoding="utf-8"))["cells"]


def is_exercise(cell):
    return "exercise" in cell["metadata"].get("tags", ())


def blanks_of(lesson):
    """The code of each exercise as a student finds it, by the exercise's number."""
    return _by_number("".join(cell["source"]) for cell in cells_of(lesson) if is_exercise(cell))


def solutions_of(lesson):
    """The code of each worked solution, by the exercise's number."""
    page = (FOLDER / "solutions" / f"{lesson}.md").read_text(encoding="utf-8")
    return _by_number(re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL))


def _by_number(sources):
    return {re.search(r'grade\(\s*"([\d.]+)"', source)[1]: source for source in sources}
