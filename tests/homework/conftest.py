import shutil

import pytest

from svmqp.homework.command import main
from tests.homework.desk import ONE_QUESTION, write


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main([*map(str, words)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def course(made, tmp_path):
    return shutil.copytree(made, tmp_path / "hw")


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("made")
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw/assignment.toml").write_text(ONE_QUESTION)
    write(
        tmp_path / "hw/roster.csv", [["ID number", "Name"], *([f"00{i}", i] for i in range(1, 8))]
    )
    assert main(["make", str(tmp_path / "hw")]) == 0
    return tmp_path / "hw"
