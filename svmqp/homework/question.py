"""One [[question]] of an assignment: a built-in kind or a lecturer's own, and its marks."""

import re
from dataclasses import dataclass
from math import fsum
from typing import Any

from svmqp.data.wording import quoted
from svmqp.homework.marking.marks import checked_points
from svmqp.homework.own.template import Template
from svmqp.homework.planting.kinds import plan, plant
from svmqp.homework.planting.machines import Machine
from svmqp.homework.planting.programs import PlantedProgram
from svmqp.homework.planting.variant import FORMS, require


@dataclass(frozen=True)
class Question:
    """`marks` and `by_hand` have the points for each part, in the order of the sheet."""

    name: str
    structure: Machine | PlantedProgram | Template
    marks: dict[str, float]
    by_hand: dict[str, float]

    @property
    def out_of(self) -> float:
        """What the whole question is worth."""
        return fsum([*self.marks.values(), *self.by_hand.values()])

    @property
    def fields(self) -> dict[str, tuple[str, str]]:
        """Each box to fill in, such as "q1.w" or "q1.dual.P", with its part and its letter.

        A built-in kind asks for its primal and dual as matrices, with a box for each.
        """
        matrices = () if isinstance(self.structure, Template) else FORMS
        return {
            ".".join(filter(None, (self.name, part, letter))): (part, letter)
            for part in self.marks
            for letter in ("PcGhAk" if part in matrices else [""])
        }


def read_question(name: Any, table: dict[str, Any]) -> Question:
    """The question in a table of TOML, with every setting checked."""
    require(
        isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,19}", name),
        "Its name heads columns, so give a letter and then letters or digits, as in 'q1'.",
    )
    marks, by_hand = table.pop("marks", None), table.pop("by_hand", {})
    require(
        isinstance(marks, dict) and not isinstance(table.get("points"), dict),
        "Say what its parts are worth, as in marks = { w = 2, b = 1 }.",
    )
    require(isinstance(by_hand, dict), "by_hand must be a table, as in by_hand = { sketch = 2 }.")
    marks, by_hand = checked_points(marks), by_hand and checked_points(by_hand)
    structure: Machine | PlantedProgram | Template
    if "kind" in table:
        structure = plan(table.pop("kind"), table)
        sample = plant(structure, 0)
    else:
        if "sketch" in by_hand:  # our picture would be the answer
            table.setdefault("picture", False)
        structure = Template(table, [*marks])
        sample = structure.sample()
    named = {sample.part(part).name: points for part, points in marks.items()}
    require(len(named) == len(marks), "Its marks name one part twice, in two spellings.")
    for part in by_hand:
        require(
            re.fullmatch(r"\w([\w ]{0,38}\w)?", part) and " ".join(part.split()) == part,
            f"by_hand has {quoted(part)}. Name it with up to 40 letters, digits and spaces.",
        )
        require(part not in named, f"{part} is in both marks and by_hand. Keep one.")
    return Question(name, structure, named, by_hand)
