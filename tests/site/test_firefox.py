"""The two live pages start and answer in Firefox. Chromium drives them further."""

import pytest

from tests.site.firefox import firefox

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def fox(site, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def start(fox, address):
    fox.go(address)
    fox.wait_for("['ready', 'failed'].includes(document.body.dataset.state)")
    assert fox.value("document.body.dataset.state") == "ready", fox.value("words.textContent")


def test_the_playground_opens(fox, server):
    start(fox, server.address + "playground/")
    assert fox.value("document.querySelector('.headline').innerText").startswith("Optimal")
    assert fox.value("document.querySelectorAll('.picture .marker').length") == 40


def test_a_curved_problem_is_solved_and_typeset(fox, server):
    start(fox, server.address + "solve/")
    fox.wait_for("document.querySelectorAll('#steps mjx-container').length")
    fox.value("problem.value = 'min x + 2y st x^2 + y^2 <= 5'; problem.oninput(); solve.click()")
    assert "−5" in fox.wait_for("answer.innerText.includes('global') && answer.innerText")
