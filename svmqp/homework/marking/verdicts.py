"""The verdict on each part of an answer: by itself first, and then beside the other parts."""

import re
from collections.abc import Mapping
from typing import Any

from svmqp.display.text import printable
from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.grading import typed
from svmqp.grading.judgement import AnswerPart, Submitted
from svmqp.grading.key import AnswerKey, GivenNumbers
from svmqp.grading.parts import is_number, read_number
from svmqp.grading.sets import SETS, read_set
from svmqp.homework.marking.follow_through import followers
from svmqp.homework.marking.mistakes import number_mistakes

RIGHT, FOLLOWS, WRONG, BLANK, UNREADABLE = "right", "follows", "wrong", "blank", "unreadable"


class Verdicts:
    """What was found about the parts that were filled in.

    Attributes:
        verdicts: The verdict on each part, by its name.
        causes: For each unreadable part, why it is.
        sources: For each part that follows, the wrong part that it follows from.
        mistakes: The names of the known mistakes.
        own_mistakes: For each part, those that it shows by itself.
    """

    def __init__(
        self, key: AnswerKey, answers: Mapping[AnswerPart, Any], submitted: Submitted, decimals: int
    ) -> None:
        self.key, self.submitted, self.decimals = key, submitted, decimals
        self.verdicts: dict[str, str] = {}
        self.causes: dict[str, str] = {}
        self.sources: dict[str, str] = {}
        self.places: dict[str, str] = {}  # of the first wrong line
        self.mistakes: list[str] = []
        own = {part.name: self._judge(part, value) for part, value in answers.items()}
        readable = {part: value for part, value in answers.items() if part.name not in self.causes}
        self._require_one_optimum(readable)
        if WRONG in self.verdicts.values():
            self._explain(readable)
        self.verdicts |= dict.fromkeys(self.sources, FOLLOWS)
        # A part that follows from another has no mistake of its own.
        self.own_mistakes = {name: own[name] for name in own if name not in self.sources}
        first = [mistake for found in self.own_mistakes.values() for mistake in found]
        self.mistakes = list(dict.fromkeys([*first, *self.mistakes]))

    def _judge(self, part: AnswerPart, value: Any) -> tuple[str, ...]:
        """Give the part its verdict, and return its mistakes."""
        self.verdicts[part.name] = WRONG
        try:
            found = part.judge(value, self.submitted)
        except InputError as error:
            # The advice that follows the cause has examples, which could pass for the key.
            first_line = printable(str(error).partition("\n")[0])
            self.causes[part.name] = re.split(r"(?<=\.) (?=[A-Z])", first_line)[0]
            self.verdicts[part.name] = UNREADABLE
            return ()
        except (InfeasibleError, UnboundedError):  # the student gives an optimum, and there is none
            return ()
        if found.is_right:
            self.verdicts[part.name] = RIGHT
        elif found.follows_from:
            self.sources[part.name] = found.follows_from
        elif found.place:
            self.places[part.name] = found.place
        return found.mistakes

    def _require_one_optimum(self, answers: Mapping[AnswerPart, Any]) -> None:
        """Where x + y = 1 is optimal, x = 1 is right and so is y = 1, but not both together.

        Whole vectors such as α and ξ stand by themselves, as the stored assignments mark them.
        """
        key, table = self.key, self.key.quantities
        right = [p for p in answers if self.verdicts[p.name] == RIGHT and is_number(key, p)]
        are_whole = (table.is_plain or key.has_offset) and all(
            part.name in table.own or not table[part.name].role for part in right
        )
        if are_whole or len(right) < 2:
            return
        kept: list[GivenNumbers] = []
        for part in right:
            reading = read_number(key, part.name, answers[part], self.submitted)
            if key.has_all([*kept, reading], self.decimals):
                kept.append(reading)
            else:
                self.verdicts[part.name] = WRONG
                self.mistakes.append("different_optima")

    def _explain(self, answers: Mapping[AnswerPart, Any]) -> None:
        """Find the wrong numbers and sets that follow from others, and the known mistakes."""
        key, given, names = self.key, {}, {}
        for part, value in answers.items():
            if is_number(key, part):
                own, values, _ = read_number(key, part.name, value, self.submitted)
            elif part.name in SETS:
                own, values = part.name, read_set(key, part.name, value, self.submitted.first_index)
            elif part.name == "support_count":
                own, values = part.name, typed.floats(value).ravel()
            else:
                continue
            given[own], names[own] = values, part.name
        wrong = [own for own, name in names.items() if self.verdicts[name] == WRONG]
        if wrong and key.status == "optimal":
            following = followers(key, given, wrong, self.decimals)
            self.sources |= {names[own]: names[source] for own, source in following.items()}
            self.mistakes += number_mistakes(key, given, wrong, self.decimals)
