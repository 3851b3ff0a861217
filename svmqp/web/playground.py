"""The playground's page: a Board, and its scene as the end of an address."""

import json

from svmqp.errors import InputError
from svmqp.playground.board import Board
from svmqp.web.links import document_of, link_of

PREFIX = "#scene="
# A phone is slow, and a solve may first have to import a part of SciPy.
SOLVE_SECONDS = 15.0


class PlaygroundPage:
    """Keeps the board between requests."""

    board: Board

    def answer(self, request: str) -> str:
        """The scene after {"link": ...} or a message of the widget, with the `link` to it."""
        message = json.loads(request)
        if "link" in message:
            self.board = _board_at(message["link"])
        scene = self.board.scene if "link" in message else self.board.answer(message)
        return json.dumps(scene | {"link": link_of(scene["document"], PREFIX)})


def _board_at(link: str) -> Board:
    if not link.startswith(PREFIX):
        return Board(time_limit=SOLVE_SECONDS)
    try:
        return Board.from_document(document_of(link), time_limit=SOLVE_SECONDS)
    except InputError as error:
        return Board(time_limit=SOLVE_SECONDS, notice=f"{error} This is the first example instead.")


answer = PlaygroundPage().answer
