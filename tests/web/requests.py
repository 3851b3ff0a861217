"""Asking the page's Python as the browser does, and reading its blocks."""

import json

from svmqp.web.solve import answer


def ask(do, **arguments):
    return json.loads(answer(json.dumps({"do": do, **arguments})))


def of_kind(kind, reply):
    return [content for other, content in reply["blocks"] if other == kind]


def headline(reply):
    assert of_kind("mistake", reply) == []
    return of_kind("verdict", reply)[0]["words"]


def rows(reply):
    return [row for table in of_kind("table", reply) for row in table["rows"]]
