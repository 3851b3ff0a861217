"""What the controls are set to, and how far their sliders reach."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_number, as_positive
from svmqp.backends.registry import all_methods, find_method
from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid

Standard = Linear | Polynomial | RBF | Sigmoid

KERNELS = {Linear: "linear", Polynomial: "polynomial", RBF: "RBF", Sigmoid: "sigmoid"}

# Contours are traced on a grid, which the folds of a higher degree would slip through.
MAX_DEGREE = 9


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
        if self.parameters.get("degree", 1) > MAX_DEGREE:
            raise InputError(
                f"The playground draws degrees up to {MAX_DEGREE}. Choose a lower one."
            )

    @classmethod
    def first(cls, X: np.ndarray, C: float, kernel: Kernel, backend: str) -> "Controls":
        """The controls for the arguments of `Playground`."""
        if not isinstance(kernel, Standard) or type(kernel) not in KERNELS:
            raise InputError(
                f"The playground has no controls for the kernel {kernel!r}. From svmqp.kernels, "
                "give Linear(), Polynomial(), RBF() or Sigmoid()."
            )
        hard, units, name = as_number(C, "C") == np.inf, Units.of(X), KERNELS[type(kernel)]
        return cls(
            hard=hard,
            C=1.0 if hard else as_positive(C, "C"),
            kernel_name=name,
            kernels=units.kernels() | {name: kernel},
            backend=_backend_name(backend),
            units=units,
        )

    @property
    def kernel(self) -> Standard:
        """The kernel in use."""
        return self.kernels[self.kernel_name]

    @property
    def parameters(self) -> dict[str, float]:
        """Its parameters by name."""
        return {
            field.name: float(getattr(self.kernel, field.name)) for field in fields(self.kernel)
        }

    def changed(self, name: str, value: Any) -> "Controls":
        """With one control set. A value that cannot be used raises InputError."""
        if name == "margin" and value in ("hard", "soft"):
            return replace(self, hard=value == "hard")
        if name == "kernel" and value in self.kernels:
            return replace(self, kernel_name=value)
        if name == "backend":
            return replace(self, backend=_backend_name(value))
        if name == "C":
            return replace(self, C=as_positive(_typed_number(name, value), "C"))
        if name in self.parameters:
            change: dict[str, Any] = {name: _typed_number(name, value)}
            kernel = replace(self.kernel, **change)
            return replace(self, kernels=self.kernels | {self.kernel_name: kernel})
        raise InputError(f"{name} cannot be set to {value!r} here. Use the controls on screen.")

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
        backends = dict.fromkeys([*(method.name for method in all_methods()), self.backend])
        return {
            "menus": {
                "margin": {"options": ["soft", "hard"], "value": "hard" if self.hard else "soft"},
                "kernel": {"options": list(self.kernels), "value": self.kernel_name},
                "backend": {"options": list(backends), "value": self.backend},
            },
            "sliders": {name: reach[name] | {"value": value} for name, value in values.items()},
        }


def _backend_name(backend: str | None) -> str:
    return find_method(backend).name


def _typed_number(name: str, value: Any) -> float:
    try:
        return float(str(value).replace("−", "-"))
    except ValueError:
        raise InputError(f"{name} cannot be {value!r}. Type a number, such as 0.5.") from None
