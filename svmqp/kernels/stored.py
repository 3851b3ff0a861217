"""A kernel as plain values, for a file. Code is never stored, so a user's kernel is only named."""

from dataclasses import asdict
from typing import Any

from svmqp.errors import InputError
from svmqp.kernels.base import Kernel
from svmqp.kernels.given import KernelLike, Precomputed, Tabulated, as_kernel
from svmqp.kernels.projected import Projected, project
from svmqp.kernels.standard import RBF, Linear, Polynomial, Sigmoid

_KINDS = {kind.__name__: kind for kind in (Linear, Polynomial, RBF, Sigmoid, Precomputed)}


def kernel_to_values(kernel: Kernel) -> dict[str, Any]:
    """Its kind and its parameters.

    >>> kernel_to_values(RBF(sigma=0.5))
    {'kind': 'RBF', 'gamma': 2.0}
    """
    if isinstance(kernel, Projected):
        original = kernel_to_values(kernel.original)
        return {"kind": "Projected", "original": original, "points": kernel.points.tolist()}
    if type(kernel) in (Precomputed, Tabulated):
        return {"kind": "Precomputed", "float32": vars(kernel)["_is_float32"]}
    if type(kernel) in _KINDS.values():
        return {"kind": type(kernel).__name__, **asdict(kernel)}  # type: ignore[call-overload]
    return {"kind": "own", "name": repr(kernel)}


def kernel_from_values(values: dict[str, Any], own: KernelLike | None = None) -> Kernel:
    """The kernel that was stored. `own` is the user's function, where it was one."""
    parameters = dict(values)
    kind = parameters.pop("kind")
    if kind == "Projected":
        original = kernel_from_values(values["original"], own)
        return project(original, original.as_points(values["points"]))
    if kind == "own":
        if own is None:
            raise InputError(
                f"Its kernel, {values['name']!r:.80}, is your own code, and a file holds none. "
                "Give it again, as in load(path, kernel=my_kernel)."
            )
        return as_kernel(own)
    if kind == "Precomputed":
        parameters = {"_is_float32": bool(values["float32"])}
    kernel = _KINDS[kind](**parameters)
    if own is not None and own != kernel:
        raise InputError(f"It has its own kernel, {kernel}. Leave out kernel.")
    return kernel
