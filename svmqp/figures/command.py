"""The command: read the arguments, check every target, and only then write."""

import argparse
import difflib
import os
import sys
from pathlib import Path
from typing import NoReturn

from svmqp import __version__
from svmqp.display.terminal import show
from svmqp.display.text import listing
from svmqp.errors import InputError, SvmqpError
from svmqp.figures.catalogue import ANIMATIONS, STILLS, describe
from svmqp.figures.writing import STILL_DPI, write_animation, write_still

NAMES = {**STILLS, **ANIMATIONS}


class _FiguresParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. Run with --help for the options.")


def main(argv: list[str]) -> int:
    """Write the figures. The exit status is 0, or 2 for bad arguments and 1 for a failed solve."""
    try:
        options = _parse(argv)
        folder = Path(options.folder)
        targets = {
            name: folder / f"{name}.{options.format if name in STILLS else 'gif'}"
            for name in _chosen(options.only)
        }
        _prepare(folder, list(targets.values()), options.force)
        for name, path in targets.items():
            if name in STILLS:
                write_still(STILLS[name], path, options.dpi)
            else:
                write_animation(ANIMATIONS[name], path)
            show([str(path)])
    except SvmqpError as error:
        show([f"error: {error}"], sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        show(["Interrupted. The files listed so far are complete."], sys.stderr)
        return 130
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    width = max(map(len, NAMES))
    figures = "\n".join(f"  {name:{width}}  {describe(draw)}" for name, draw in NAMES.items())
    parser = _FiguresParser(
        prog="python -m svmqp.figures",
        usage="%(prog)s DIR [--format png|pdf|svg] [--only NAME ...] [--dpi N] [--force]",
        description="Write the lecture figures as 16:9 slides. The animations are GIFs.",
        epilog=f"figures:\n{figures}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", metavar="DIR", help="the folder to write to; it is made if it is missing")
    add(
        "--format",
        choices=("png", "pdf", "svg"),
        default="png",
        type=str.lower,
        help="default: png",
    )
    add("--only", metavar="NAME", nargs="+", action="extend", help="write just these figures")
    add("--dpi", metavar="N", type=int, default=STILL_DPI, help="of a PNG; 150 is 1920 x 1080")
    add("--force", action="store_true", help="replace files that exist")
    add("--version", action="version", version=f"svmqp {__version__}")
    options = parser.parse_args(argv)
    if not options.folder:
        parser.error("DIR is empty; the current folder is .")
    if not 30 <= options.dpi <= 600:
        parser.error(f"--dpi is {options.dpi}, and must be from 30 to 600")
    return options


def _chosen(only: list[str] | None) -> list[str]:
    names = list(NAMES) if only is None else [n for item in only for n in item.split(",")]
    for name in names:
        if name not in NAMES:
            guess = "".join(f" Try {near!r}." for near in difflib.get_close_matches(name, NAMES, 1))
            raise InputError(f"There is no figure {name!r}.{guess} Run with --help for the names.")
    return names


def _prepare(folder: Path, paths: list[Path], force: bool) -> None:
    """Make the folder, unless something stands in the way of any one file."""
    try:
        if blocked := [path.name for path in paths if path.is_dir()]:
            raise InputError(
                f"A folder stands in the place of {listing('', blocked)}, so nothing was written. "
                "Move it, or choose another DIR."
            )
        if not force and (taken := [path.name for path in paths if os.path.lexists(path)]):
            raise InputError(
                f"{str(folder)!r} already holds {listing('', taken, 3)}, so nothing was written. "
                "Add --force to overwrite, or choose another DIR."
            )
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(
            f"Cannot use {str(folder)!r} as a folder: {reason}. Choose another DIR."
        ) from error
