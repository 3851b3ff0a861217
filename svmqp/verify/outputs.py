"""The files that the command can write. Another kind is one more entry here, and its flag."""

from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from svmqp.errors import InputError, SvmqpError
from svmqp.files import atomic_path
from svmqp.verify.verification import Verification


class Output(NamedTuple):
    """The `module` with `render(verification, suffix) -> bytes`, imported when it is needed."""

    module: str
    suffixes: tuple[str, ...]


OUTPUTS = {
    "plot": Output("svmqp.verify.picture", (".png", ".pdf", ".svg")),
    "report": Output("svmqp.verify.page", (".html", ".htm", "")),
    "worked": Output("svmqp.verify.worked", (".tex", ".md")),
}


def requested(args: Namespace) -> dict[str, str]:
    """The name of the file for each option that was given."""
    return {option: name for option in OUTPUTS if (name := vars(args)[option]) is not None}


def check_outputs(args: Namespace) -> None:
    """Refuse a name that would mislead, destroy an input, or fail only after the solve."""
    taken = [Path(name).resolve() for name in (args.file, *(args.solution or ())) if name]
    for option, name in requested(args).items():
        path, suffixes = Path(name).resolve(), OUTPUTS[option].suffixes
        if path in taken:
            raise InputError(f"Writing {name!r} would replace a file of this run. Name another.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {name!r}. Name a file in a folder that exists.")
        if Path(name).suffix.lower() not in suffixes:
            raise InputError(
                f"--{option} cannot write the format that {name!r} names. "
                f"End it in {' or '.join(filter(None, suffixes))}."
            )
        taken.append(path)


def save_outputs(verification: Verification, args: Namespace) -> list[str]:
    """Write the files, each whole or not at all, and say what became of them.

    They are written where there is no answer too, so that no earlier file is taken for this run's.
    """
    said = []
    for option, name in requested(args).items():
        render = import_module(OUTPUTS[option].module).render
        try:
            content = render(verification, Path(name).suffix.lower())
        except SvmqpError as error:
            if not verification.failure:
                raise
            said.append(f"{name} was not written: {error}")
            continue
        with atomic_path(name) as scratch:
            scratch.write_bytes(content)
        said.append(f"Wrote {name}, about {verification.subject.name}.")
    return said
