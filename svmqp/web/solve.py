"""The page solve/: each request names a function below, and brings the problem as text.

Nothing is kept between requests but a cache. So the page can stop a long computation by starting
another Python.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from svmqp.errors import InputError, SvmqpError
from svmqp.web import answers, marking, practice, worked
from svmqp.web.blocks import mistake
from svmqp.web.links import document_of, link_of
from svmqp.web.reading import problem_in, reading_of

PREFIX = "#problem="
FORMAT = "svmqp problem"
VERSION = 1

Reply = dict[str, Any]


def answer(request: str) -> str:
    """The reply to {"do": name, ...}. Any error becomes a block that explains it.

    >>> json.loads(answer('{"do": "solve", "problem": "max 4x - x^2"}'))["blocks"][0]
    ['verdict', {'tone': 'passed', 'words': 'The maximum is 4'}]
    """
    arguments = json.loads(request)
    action = _ACTIONS[arguments.pop("do")]
    try:
        return json.dumps(action(**arguments))
    except Exception as error:
        return json.dumps({"blocks": [mistake(error)]})


def link_to(problem: str) -> str:
    """The end of an address that opens this text, or "" if it is empty or too long for one."""
    link = link_of(json.dumps({"format": FORMAT, "version": VERSION, "problem": problem}), PREFIX)
    with suppress(InputError):
        return link if document_of(link) and problem.strip() else ""
    return ""


def _open(link: str) -> Reply:
    match _decoded(document_of(link)):
        case {"format": name, "version": int(version)} if name == FORMAT and version != VERSION:
            raise InputError(
                f"This link has the format version {version!r:.20}, and this site reads version "
                f"{VERSION}. Ask for the problem as text."
            )
        case {"format": name, "version": int(), "problem": str(problem)} if name == FORMAT:
            return {"problem": problem}
    raise InputError("This link does not hold a problem. Ask for one from Copy link.")


def _decoded(document: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(document)
    return None


def _read(problem: str) -> Reply:
    reply: Reply = {"link": link_to(problem), "isRead": True, "blocks": []}
    if not problem.strip():
        return reply
    try:
        parsed = problem_in(problem)
        return reply | {"blocks": reading_of(parsed), "sample": marking.sample(parsed)}
    except Exception as error:  # the address follows a text with a mistake too
        return reply | {"isRead": False, "blocks": [mistake(error)]}


def _solve(problem: str) -> Reply:
    parsed = problem_in(problem)
    return {"blocks": answers.answer_to(parsed), "methods": worked.methods(parsed)}


def _forms(problem: str, width: float) -> Reply:
    parsed = problem_in(problem)
    reply: Reply = {"matrices": [], "dual": []}
    with suppress(SvmqpError):  # not every curved problem has a dual in closed form
        reply["dual"] += worked.dual(parsed, width)
    with suppress(SvmqpError):  # and none has matrices
        reply["matrices"] += answers.matrices(parsed)
        reply["dual"] += answers.dual(parsed)
    return reply


def _practise(kind: str, seed: int) -> Reply:
    problem, task = practice.exercise(kind, seed)
    _, *typeset = reading_of(problem_in(problem))
    return {"problem": problem, "blocks": [("text", task), *typeset]}


_ACTIONS: dict[str, Callable[..., Reply]] = {
    "start": lambda: {"isReady": True},
    "open": _open,
    "read": _read,
    "solve": _solve,
    "forms": _forms,
    "derive": lambda problem, method, width: worked.solution(problem_in(problem), method, width),
    "hints": lambda problem, width: worked.hints(problem_in(problem), width),
    "check": lambda problem, working: {"blocks": marking.marks(problem_in(problem), working)},
    "practise": _practise,
}
