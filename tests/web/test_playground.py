"""The scene in the playground's address."""

import base64
import json
import tracemalloc
import zlib
from pathlib import Path

import pytest

from svmqp.errors import InputError
from svmqp.web.links import document_of, link_of
from svmqp.web.playground import PREFIX, PlaygroundPage

TESTS = Path(__file__).parents[1]
STORED_LINK = (TESTS / "site/link_format_1.txt").read_text().strip()
STORED_DOCUMENT = (TESTS / "playground/format_1.json").read_text().strip()


def opened(link, page=None):
    return json.loads((page or PlaygroundPage()).answer(json.dumps({"link": link})))


def packed(data):
    return PREFIX + base64.urlsafe_b64encode(zlib.compress(data)).decode()


def test_a_stored_link_still_opens():
    assert json.loads(document_of(STORED_LINK)) == json.loads(STORED_DOCUMENT)
    document = json.loads(opened(STORED_LINK)["document"])
    assert document["SVM"]["x"] == json.loads(STORED_DOCUMENT)["SVM"]["x"]


def test_the_link_of_a_reply_opens_the_same_scene():
    opened("", lecturer := PlaygroundPage())
    events = [{"type": "preset", "name": "xor"}, {"type": "set", "name": "kernel", "value": "RBF"}]
    shown = json.loads(lecturer.answer(json.dumps({"ticket": 1, "events": events})))
    seen = opened(shown["link"])
    assert (seen["document"], seen["refusal"]) == (shown["document"], "")
    assert seen["menus"]["kernel"]["value"] == "RBF"


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (STORED_LINK[:-20], "cut short"),
        (STORED_LINK[:60] + "AAAA" + STORED_LINK[64:], "damaged"),
        (PREFIX, "cut short"),
        (PREFIX + "é<script>", "damaged"),
        (packed(b"\xff"), "damaged"),
        (PREFIX + "A" * 200_000, "longer than 100,000"),
        (link_of("[" * 50_000, PREFIX), "not JSON"),
        (link_of('{"format": "svmqp playground", "version": 2}', PREFIX), "version 2"),
    ],
    ids=range(8),
)
def test_a_bad_link_gives_the_first_scene_and_says_why(link, reason):
    scene = opened(link)
    assert reason in scene["refusal"] and "first example instead" in scene["refusal"]


def test_a_short_link_cannot_unpack_to_much():
    link = packed(b" " * 20_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 100,000"):
        document_of(link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_any_other_ending_of_the_address_is_ignored():
    assert opened("#top")["refusal"] == ""
