"""The playground's state: events in, a scene out. It needs no browser and no anywidget."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, as_positive, as_vector
from svmqp.errors import InputError
from svmqp.playground.controls import Controls
from svmqp.playground.outcome import Outcome, Stepper, pose
from svmqp.playground.picture import draw_axes, draw_outcome, draw_points
from svmqp.playground.points import PRESETS, Points, preset_points
from svmqp.playground.readout import read_out
from svmqp.train.fit import fit

MAX_UNDO = 200
OWN = "your data"

Event = Mapping[str, Any]


@dataclass(frozen=True)
class Setup:
    """Everything that undo brings back."""

    points: Points
    controls: Controls


class Board:
    """Holds the present `setup`, its `outcome`, and the `scene` that the browser draws.

    An event is a mapping with a "type":

        add     key, at, sign       set      name, value        step    by
        move    key, at             preset   name               solve   (stop stepping)
        remove  key                 undo, redo

    `at` is a place in the drawing. Events in a row with the same "gesture" are undone together.
    """

    def __init__(self, setup: Setup, *, own: Points | None = None, time_limit: float) -> None:
        self.setup, self.own = setup, own
        self.time_limit = as_positive(time_limit, "time_limit")
        self._past: deque[Setup] = deque(maxlen=MAX_UNDO)
        self._future: list[Setup] = []
        self._gesture: str | None = None
        self._stepper: Stepper | None = None
        self._refresh(steps=None, refusal="")

    def handle(self, events: Sequence[Event]) -> None:
        """Apply the events in order, and solve once: no time goes into states already left."""
        refusal, steps = "", 0 if self._stepper else None
        for event in events:
            try:
                before = self.setup
                if event["type"] == "step":
                    steps = (steps or 0) + int(event["by"])
                elif event["type"] != "solve":
                    self._apply(event)
                if event["type"] == "solve" or self.setup is not before:
                    self._stepper, steps = None, None
            except InputError as error:
                refusal = str(error)
            except (KeyError, TypeError, ValueError):
                refusal = "The browser sent an event that makes no sense here. Reload the page."
        self._refresh(steps, refusal)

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
        points, controls = self.setup.points, self.setup.controls
        match event["type"]:
            case "set":
                controls = controls.changed(event["name"], event["value"])
            case "preset":
                own = self.own if event["name"] == OWN else None
                points = own or preset_points(event["name"])
                controls = controls.for_points(points.X)
            case "add":
                sign = 1.0 if event["sign"] > 0 else -1.0
                points = points.added(str(event["key"]), self._place(event), sign)
            case "move" | "remove" if event["key"] not in points.keys:
                pass  # the point went while this event was on its way
            case "move":
                points = points.moved(event["key"], self._place(event))
            case "remove":
                points = points.removed(event["key"])
            case unknown:
                raise KeyError(unknown)
        return Setup(points, controls)

    def _place(self, event: Event) -> np.ndarray:
        at = as_finite(as_vector(event["at"], "at", 2, "one for each axis"), "at")
        return self.setup.points.window.under_pointer(at)

    def _refresh(self, steps: int | None, refusal: str) -> None:
        points, controls = self.setup.points, self.setup.controls
        outcome = Outcome(svm=None)
        try:
            outcome = Outcome(svm=(svm := pose(points, controls)))
            if steps is None:
                model = fit(svm, controls.backend, time_limit=self.time_limit)
                outcome = replace(outcome, model=model)
            else:
                self._stepper = self._stepper or Stepper(svm)
                outcome = self._stepper.advance(steps)
            shown = draw_outcome(points, outcome) | read_out(points, outcome)
        except Exception as error:  # whatever it is, the hall gets a sentence and a clean picture
            self._stepper, outcome = None, Outcome(svm=outcome.svm, error=error)
            shown = draw_outcome(points, outcome) | read_out(points, outcome)
        self.outcome = outcome
        self.scene: dict[str, Any] = {
            **draw_axes(points),
            **draw_points(points, outcome),
            **shown,
            **controls.describe(),
            "presets": [*[OWN] * (self.own is not None), *PRESETS],
            "can": {"undo": bool(self._past), "redo": bool(self._future)},
            "refusal": refusal,
        }
