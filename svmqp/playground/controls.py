"""What the controls are set to, and how far their sliders reach."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_number
from svmqp.backends.registry import SMO, all_methods, find_method
from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid

Standard = Linear | Polynomial | RBF | Sigmoid

KERNELS = {Linear: "linear", Polynomial: "polynomial", RBF: "RBF", Sigmoid: "sigmoid"}

# Contours are traced on a grid, which the folds of a higher degree would slip through.
MAX_DEGREE = 9

# The back-end that can start from the last answer, and so keeps up with a drag.
WARM_BACKEND = SMO.name

_LINEAR = Linear()


@dataclass(frozen=True, kw_only=True)
class Units:
    """The powers of ten nearest to 1/‖x − mean‖² and to 1/‖x‖², which put γ and C in range."""

    spread: int
    size: int

    @classmethod
    def of(cls, X: np.ndarray) -> "Units":
        """Both are 0 for the presets."""
        if len(X) == 0:
            return cls(spread=0, size=0)
        squares = (float(np.mean(part**2)) or 1.0 for part in (X - X.mean(axis=0), X))
        spread, size = (min(round(math.log10(2) - math.log10(square)), 300) for square in squares)
        return cls(spread=spread, size=size)

    def gamma_exponent(self, kernel: str) -> int:
        """The RBF kernel sees distances, and the others see inner products."""
        return self.spread if kernel == "RBF" else self.size

    def kernels(self) -> dict[str, Standard]:
        """Each kernel with its default parameters, and γ in these units."""
        return {
            name: kind() if kind is Linear else kind(gamma=10.0 ** self.gamma_exponent(name))
            for kind, name in KERNELS.items()
        }


@dataclass(frozen=True, kw_only=True)
class Controls:
    """Each kernel keeps its parameters while another is in use, and a hard margin keeps C."""

    hard: bool
    C: float
    kernel_name: str
    kernels: dict[str, Standard]
    backend: str
    units: Units

    def __post_init__(self) -> None:
        _require_degree(self.parameters.get("degree", 1))

    @classmethod
    def first(
        cls, X: np.ndarray, C: float = 1.0, kernel: Kernel = _LINEAR, backend: str = WARM_BACKEND
    ) -> "Controls":
        """The controls for the arguments of `Playground`."""
        if not isinstance(kernel, Standard) or type(kernel) not in KERNELS:
            raise InputError(
                f"The playground has no controls for the kernel {kernel!r}. From svmqp.kernels, "
                "give Linear(), Polynomial(), RBF() or Sigmoid()."
            )
        hard, units, name = as_number(C, "C") == np.inf, Units.of(X), KERNELS[type(kernel)]
        return cls(
            hard=hard,
            C=1.0 if hard else _price(as_number(C, "C")),
            kernel_name=name,
            kernels=units.kernels() | {name: kernel},
            backend=find_method(backend).name,
            units=units,
        )

    @property
    def kernel(self) -> Standard:
        """The kernel in use."""
        return self.kernels[self.kernel_name]

    @property
    def parameters(self) -> dict[str, float]:
        """Its parameters by name."""
        return parameters_of(self.kernel)

    def changed(self, name: str, value: Any) -> "Controls":
        """With one control set. A value that cannot be used raises InputError."""
        if name == "margin" and value in ("hard", "soft"):
            return replace(self, hard=value == "hard")
        if name == "kernel" and value in self.kernels:
            return replace(self, kernel_name=value)
        if name == "backend":
            return replace(self, backend=find_method(value).name)
        if name == "C":
            C = typed_number(name, value)
            return replace(self, hard=True) if np.inf == C else replace(self, C=_price(C))
        if name in self.parameters:
            change: dict[str, Any] = {name: _parameter(name, typed_number(name, value))}
            kernel = replace(self.kernel, **change)
            return replace(self, kernels=self.kernels | {self.kernel_name: kernel})
        raise InputError(f"{name} cannot be set to {value!r:.60} here. Use the controls on screen.")

    def for_points(self, X: np.ndarray) -> "Controls":
        """The same controls, unless X is in other units, where the old γ would be of no use."""
        units = Units.of(X)
        return self if units == self.units else replace(self, units=units, kernels=units.kernels())

    def describe(self) -> dict[str, Any]:
        """The menus and sliders as JSON values. The ends of a `log` slider are powers of ten."""
        price = self.units.spread if self.kernel_name == "linear" else 0
        gamma = self.units.gamma_exponent(self.kernel_name)
        reach: dict[str, dict[str, float]] = {
            "C": {"low": min(price, 0) - 3, "high": max(price, 0) + 3, "step": 0.05, "log": True},
            "gamma": {"low": gamma - 3, "high": gamma + 2, "step": 0.05, "log": True},
            "degree": {"low": 1, "high": MAX_DEGREE, "step": 1, "log": False},
            "coef0": {"low": -3, "high": 3, "step": 0.1, "log": False},
        }
        values = ({} if self.hard else {"C": self.C}) | self.parameters
        backends = dict.fromkeys([*backend_names(), self.backend])
        return {
            "menus": {
                "margin": {"options": ["soft", "hard"], "value": "hard" if self.hard else "soft"},
                "kernel": {"options": list(self.kernels), "value": self.kernel_name},
                "backend": {"options": list(backends), "value": self.backend},
            },
            "sliders": {name: reach[name] | {"value": value} for name, value in values.items()},
        }


def parameters_of(kernel: Standard) -> dict[str, float]:
    """A kernel's parameters by name."""
    return {field.name: float(getattr(kernel, field.name)) for field in fields(kernel)}


def backend_names() -> tuple[str, ...]:
    """The back-ends that can be chosen here."""
    return tuple(method.name for method in all_methods())


def typed_number(name: str, value: Any) -> float:
    """What was typed in a box: a decimal, a fraction such as 1/3, or inf."""
    above, slash, below = str(value).replace("−", "-").replace("∞", "inf").partition("/")
    try:
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} cannot be {value!r:.60}. Type a number, such as 0.5.") from None


def _price(C: float) -> float:
    if not 1e-100 <= C <= 1e100:
        fault = f"C = {C:g} is too extreme to compute with" if C > 0 else "C must be positive"
        raise InputError(f"{fault}. Choose from 1e-100 to 1e100, or the hard margin.")
    return C


def _parameter(name: str, value: float) -> float:
    if name == "degree":
        _require_degree(value)
    if name == "gamma" and not 0 < value < np.inf:
        raise InputError(f"γ must be positive and finite, not {value:g}. Type one such as 0.5.")
    if not math.isfinite(value):
        raise InputError(f"r must be finite, not {value:g}. Type a number, such as 1.")
    return value


def _require_degree(degree: float) -> None:
    if degree not in range(1, MAX_DEGREE + 1):
        raise InputError(
            f"The playground cannot draw the degree {degree:g}. "
            f"Choose a whole number from 1 up to {MAX_DEGREE}."
        )
