"""The JSON in format_1/ was printed by the first release. Keys may be added, and prose reworded."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "format_1"
PROSE = {"input", "notes", "hints", "message", "formula", "culprits", "section"}


def assert_holds(found, stored, place=""):
    if isinstance(stored, dict):
        assert stored.keys() <= found.keys(), place
        for key, value in stored.items():
            if key in PROSE:
                assert type(found[key]) is type(value), f"{place}.{key}"
            else:
                assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(stored, list):
        for i, pair in enumerate(zip(found, stored, strict=True)):
            assert_holds(*pair, f"{place}[{i}]")
    elif isinstance(stored, float):
        assert found == pytest.approx(stored, abs=1e-9), place
    else:
        assert (type(found), found) == (type(stored), stored), place


@pytest.mark.parametrize(
    ("name", "argv", "status"),
    [
        ("runs.json", "points.csv --hard --exact --solution answer.json --backend smo", 1),
        ("not_separable.json", "mixed.csv --hard", 3),
    ],
)
def test_every_stored_key_keeps_its_value(run, monkeypatch, name, argv, status):
    monkeypatch.chdir(FOLDER)
    found = run(*argv.split(), "--json")
    assert found[0] == status
    assert_holds(found[1], json.loads(Path(name).read_text()))
