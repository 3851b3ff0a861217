"""The playground's side of the worker: a Board, and its scene as the end of an address."""

import base64
import json
import zlib
from typing import Any

from svmqp.errors import InputError
from svmqp.playground.board import Board
from svmqp.playground.document import MAX_CHARACTERS

PREFIX = "#scene="
DAMAGED = "The scene in this address is damaged or cut short. Ask for the whole link."
# A phone is slow, and a solve may first have to import a part of SciPy.
SOLVE_SECONDS = 15.0


def link_of(document: str) -> str:
    """The end of an address: the document, compressed by zlib, in URL-safe base 64."""
    packed = zlib.compress(document.encode("ascii"), 9)
    return PREFIX + base64.urlsafe_b64encode(packed).decode("ascii").rstrip("=")


def document_of(link: str) -> str:
    """The inverse of `link_of`, for untrusted text. It unpacks no more than a document may hold."""
    if len(link) > MAX_CHARACTERS:
        raise InputError(f"This address is longer than {MAX_CHARACTERS:,} characters.")
    stream = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(link.removeprefix(PREFIX) + "==")
        document = stream.decompress(packed, MAX_CHARACTERS + 1).decode("ascii")
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if len(document) > MAX_CHARACTERS:
        raise InputError(f"The scene in this address has more than {MAX_CHARACTERS:,} characters.")
    if not stream.eof:
        raise InputError(DAMAGED)
    return document


class Host:
    """Answers the page. Each reply is JSON text: a scene, with the `link` that opens it again."""

    board: Board

    def open(self, link: str) -> str:
        """Start again from the end of an address. If that is refused, the scene says why."""
        try:
            if link.startswith(PREFIX):
                self.board = Board.from_document(document_of(link), time_limit=SOLVE_SECONDS)
            else:
                self.board = Board(time_limit=SOLVE_SECONDS)
        except InputError as error:
            notice = f"{error} This is the usual first scene instead."
            self.board = Board(time_limit=SOLVE_SECONDS, notice=notice)
        return _reply(self.board.scene)

    def answer(self, message: str) -> str:
        """Pass a message of the widget's script to the board."""
        return _reply(self.board.answer(json.loads(message)))


def _reply(scene: dict[str, Any]) -> str:
    return json.dumps(scene | {"link": link_of(scene["document"])})
