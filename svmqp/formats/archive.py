"""The file of a saved model, for any kind of problem: an npz archive, without pickles.

`model_format` holds the version. Arrays of numbers or strings are members under their own names,
and everything else is JSON in the member `values`.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import MAX_DENSE_BYTES
from svmqp.errors import InputError
from svmqp.files import PathLike, atomic_path, read_npz

FORMAT = 1


def write_archive(path: PathLike, problem: str, contents: Mapping[str, Any]) -> None:
    """Write arrays, JSON values and Fractions, as a model of the problem of this name."""
    arrays = {k: v for k, v in contents.items() if isinstance(v, np.ndarray) and v.dtype != object}
    values = {name: value for name, value in contents.items() if name not in arrays}
    text = json.dumps(values | {"problem": problem}, default=_encoded)
    members: dict[str, Any] = arrays | {"model_format": np.array(FORMAT), "values": np.array(text)}
    if sum(array.size * max(array.itemsize, 8) for array in members.values()) > MAX_DENSE_BYTES:
        raise InputError(
            "This model is past the limit of 1 GiB for a file. Save its alpha instead."
        )
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **members)


@contextmanager
def opened_archive(path: PathLike) -> Iterator[dict[str, Any]]:
    """What was written, with the name as "problem". Contents that do not fit raise InputError."""
    arrays = read_npz(path, name := str(path), MAX_DENSE_BYTES)
    if "model_format" not in arrays:
        raise InputError(
            f"{name!r} was not written by model.save. A QP opens with svmqp.QP.load, and points "
            "with svmqp.data.read."
        )
    if (version := arrays["model_format"].tolist()) != FORMAT:
        raise InputError(
            f"{name!r} has the format {version!r:.20}, and this svmqp reads format {FORMAT}. "
            "Upgrade svmqp."
        )
    try:
        yield arrays | json.loads(arrays["values"].item(), object_hook=_decoded)
    except InputError as error:
        raise InputError(f"Cannot load {name!r}: {error}") from error
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{name!r} is damaged ({error!r:.200}). Save the model again.") from error


def _encoded(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"objects": value.tolist()}
    if isinstance(value, Fraction | Decimal):
        return {"fraction": value.as_integer_ratio()}
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return float(value) if isinstance(value, np.floating) else value.item()
    raise InputError(
        f"{value!r:.60} cannot be saved without a pickle. Use words or numbers for labels and for "
        "the names of columns."
    )


def _decoded(value: dict[str, Any]) -> Any:
    if "fraction" in value:
        numerator, denominator = value["fraction"]
        return Fraction(numerator, denominator)
    return np.array(value["objects"], dtype=object) if "objects" in value else value
