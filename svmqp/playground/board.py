"""The playground's state: events in, a scene out. It needs no notebook."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_positive, as_vector
from svmqp.errors import InputError
from svmqp.playground import document
from svmqp.playground.document import SCENES, Setup
from svmqp.playground.introduction import introduce_qp, introduce_svm
from svmqp.playground.picture import draw_axes, draw_points, draw_result
from svmqp.playground.points import PRESETS, BoardPoints, preset_points
from svmqp.playground.program import PRESETS as PROGRAMS
from svmqp.playground.program import PlaneQP, preset_program
from svmqp.playground.program_picture import draw_program
from svmqp.playground.program_readout import read_out_program
from svmqp.playground.program_result import ProgramResult, ProgramStepper, solved_program
from svmqp.playground.readout import read_out
from svmqp.playground.result import SMOStepper, SVMResult, pose, solved
from svmqp.playground.typed import rows_of
from svmqp.playground.window import Window
from svmqp.playground.wording import without_code

MAX_UNDO = 200
OWN = "your data"

Event = Mapping[str, Any]


class Board:
    """Holds the present `setup`, what came of it, and the `scene` that the browser draws.

    A host passes each message of playground.js to `answer`, and the reply back. Both are JSON
    values. A message is {"ticket": ..., "events": [...]}, and each event has a "type":

        add     key, at, sign       set      name, value        step    by
        move    key, at             preset   name               solve   (stop stepping)
        remove  key                 load     text               undo, redo
        type    key, text           show     (bring the QP's x into view)

    `at` is a place in the drawing. Events in a row with the same "gesture" are undone together.
    `scene["document"]` is the text that "load" takes.

    >>> scene = Board().answer({"ticket": 1, "events": [{"type": "preset", "name": "xor"}]})
    >>> scene["ticket"], scene["verdict"]["headline"]
    (1, 'Optimal: every check passes')
    """

    def __init__(
        self,
        setup: Setup | None = None,
        *,
        own: BoardPoints | PlaneQP | None = None,
        time_limit: float = 5.0,
        notice: str = "",
    ) -> None:
        self.setup, self.own = setup or Setup.first(), own
        self.time_limit = as_positive(time_limit, "time_limit")
        self.result, self.program_result = SVMResult(), ProgramResult()
        self._past: deque[Setup] = deque(maxlen=MAX_UNDO)
        self._future: list[Setup] = []
        self._gesture: str | None = None
        self._stepper: Any = None
        self._refusal = notice
        self._refresh(steps=None)

    @classmethod
    def from_document(cls, text: str, *, time_limit: float = 5.0) -> "Board":
        """The board that a document describes. Any other text raises InputError."""
        setup, notice = document.read(text)
        own = setup.program if setup.scene == "QP" else setup.points
        return cls(setup, own=own, time_limit=time_limit, notice=notice)

    def answer(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """The scene after a message. The browser holds back further events until it has this."""
        self.handle(message["events"])
        return self.scene | {"ticket": message["ticket"]}

    def handle(self, events: Sequence[Event]) -> None:
        """Apply the events in order, and solve once: no time goes into states already left."""
        self._refusal, steps = "", 0 if self._stepper else None
        for event in events:
            try:
                before = self.setup
                if event["type"] == "step":
                    steps = (steps or 0) + int(event["by"])
                elif event["type"] != "solve":
                    self._apply(event)
                is_changed = self.setup is not before and event["type"] != "show"
                if event["type"] == "solve" or is_changed:
                    # Moving the method's start begins the walk again, and any other change ends it.
                    self._stepper, steps = None, 0 if event.get("key") == "start" else None
            except InputError as error:
                self._refusal = str(error)
            except (KeyError, TypeError, ValueError, OverflowError):
                self._refusal = (
                    "The browser sent an event that makes no sense here. Reload the page."
                )
        self._refresh(steps)

    def _apply(self, event: Event) -> None:
        if event["type"] in ("undo", "redo"):
            undo = event["type"] == "undo"
            source, target = (self._past, self._future) if undo else (self._future, self._past)
            if source:
                target.append(self.setup)
                self.setup, self._gesture = source.pop(), None
        elif (edited := self._edited(event)) != self.setup:
            gesture = event.get("gesture")
            if gesture is None or gesture != self._gesture:
                self._past.append(self.setup)
            self.setup, self._gesture = edited, gesture
            self._future.clear()

    def _edited(self, event: Event) -> Setup:
        setup = self.setup
        match event:
            case {"type": "load", "text": str(text)}:
                setup, self._refusal = document.read(text)
                return setup
            case {"type": "set", "name": "scene", "value": scene} if scene in SCENES:
                program = setup.program or preset_program(next(iter(PROGRAMS)))
                return replace(setup, scene=scene, program=program)
        if setup.scene == "QP" and setup.program:
            return replace(setup, program=self._edited_program(setup.program, event))
        return self._edited_svm(event)

    def _edited_svm(self, event: Event) -> Setup:
        points, controls = self.setup.points, self.setup.controls
        match event["type"]:
            case "set":
                controls = controls.changed(event["name"], event["value"])
            case "preset":
                own = self.own if event["name"] == OWN else None
                points = own if isinstance(own, BoardPoints) else preset_points(event["name"])
                controls = controls.for_points(points.X)
            case "add":
                sign = 1.0 if event["sign"] > 0 else -1.0
                points = points.added(str(event["key"]), _place(event, points.window), sign)
            case "move" | "remove" if event["key"] not in points.keys:
                pass  # the point went while this event was on its way
            case "move":
                points = points.moved(event["key"], _place(event, points.window))
            case "remove":
                points = points.removed(event["key"])
            case unknown:
                raise KeyError(unknown)
        return replace(self.setup, points=points, controls=controls)

    def _edited_program(self, program: PlaneQP, event: Event) -> PlaneQP:
        match event["type"]:
            case "set":
                return program.changed(event["name"], event["value"])
            case "preset":
                own = self.own if event["name"] == OWN else None
                return own if isinstance(own, PlaneQP) else preset_program(event["name"])
            case "add":
                return program.added(str(event["key"]), _place(event, program.window))
            case "move":
                return program.moved(str(event["key"]), _place(event, program.window))
            case "remove":
                return program.removed(str(event["key"]))
            case "type":
                return program.with_rows(str(event["key"]), rows_of(str(event["text"])))
            case "show":
                x = self.program_result.x
                return program if x is None else program.showing(x)
        raise KeyError(event["type"])

    def _refresh(self, steps: int | None) -> None:
        setup = self.setup
        if setup.scene == "QP" and setup.program:
            shown = self._program_scene(setup.program, steps)
            presets = [*[OWN] * isinstance(self.own, PlaneQP), *PROGRAMS]
        else:
            shown = self._svm_scene(steps)
            presets = [*[OWN] * isinstance(self.own, BoardPoints), *PRESETS]
        is_answered = not (self.result.error or self.program_result.error)
        shown["menus"]["scene"] = {"options": list(SCENES), "value": setup.scene}
        self.scene: dict[str, Any] = {
            **shown,
            "presets": presets,
            "can": {"undo": bool(self._past), "redo": bool(self._future), "step": is_answered},
            "time_limit": min(self.time_limit, 1e6),
            "refusal": without_code(self._refusal),
            "document": document.write(setup),
        }

    def _svm_scene(self, steps: int | None) -> dict[str, Any]:
        points, controls, svm = self.setup.points, self.setup.controls, None
        try:
            svm = pose(points, controls)
            if steps is None:
                result = solved(svm, points.keys, controls.backend, self.time_limit, self.result)
            else:
                self._stepper = self._stepper or SMOStepper(svm, self.time_limit)
                result = self._stepper.advance(steps)
            shown = draw_result(points, result) | read_out(points, result)
        except Exception as error:  # any error becomes a sentence, beside a clean picture
            self._stepper, result = None, SVMResult(svm=svm, error=error)
            shown = draw_result(points, result) | read_out(points, result)
        self.result, self.program_result = result, ProgramResult()
        shown["introduction"] = introduce_svm(controls)
        return draw_axes(points) | draw_points(points, result) | shown | controls.describe()

    def _program_scene(self, program: PlaneQP, steps: int | None) -> dict[str, Any]:
        try:
            if steps is None:
                result = solved_program(program, self.time_limit)
            else:
                self._stepper = self._stepper or ProgramStepper(program, self.time_limit)
                result = self._stepper.advance(steps)
            shown = draw_program(program, result) | read_out_program(program, result)
        except Exception as error:
            self._stepper, result = None, ProgramResult(qp=program.qp, error=error)
            shown = draw_program(program, result) | read_out_program(program, result)
        self.result, self.program_result = SVMResult(), result
        return shown | program.describe() | {"introduction": introduce_qp(program)}


def _place(event: Event, window: Window) -> np.ndarray:
    at = as_finite(as_vector(event["at"], "at", 2, "one for each axis"), "at")
    return window.under_pointer(at)
