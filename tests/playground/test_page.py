"""The playground on a plain page: by touch on a phone, and by mouse on a projector."""

import numpy as np
import pytest

from svmqp.playground import points, program
from tests.playground.boards import HARD, TRIANGLE, started
from tests.playground.hand import PHONE, PROJECTOR, chromium, plain_page

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def swipe(hand, *fingers):
    """Each finger is a start and an end."""
    screen = hand.page.context.new_cdp_session(hand.page)
    ways = np.linspace(*([hand.pixel(finger[k]) for finger in fingers] for k in (0, 1)), 6)
    way = [[{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(now)] for now in ways]
    touches = [("touchStart", way[0]), *(("touchMove", at) for at in way[1:]), ("touchEnd", [])]
    for kind, places in touches:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})
    hand.page.evaluate("() => new Promise(requestAnimationFrame)")
    hand.settle()


def test_a_finger_adds_drags_and_erases(browser):
    board = started(*TRIANGLE)
    with plain_page(browser, board, PHONE) as hand:
        hand.widget.get_by_role("button", name="Add negative points").tap()
        hand.page.touchscreen.tap(*hand.pixel((1, 1)))
        swipe(hand, [(1, 1), (1.5, 1.8)])
        assert board.setup.points.y.tolist() == [-1, 1, 1, -1]
        assert board.setup.points.X[3] == pytest.approx([1.5, 1.8], abs=0.03)
        assert hand.page.evaluate("scrollY") == 0
        hand.widget.get_by_role("button", name="Erase").tap()
        hand.page.touchscreen.tap(*hand.pixel((1.55, 1.7)))
        assert hand.count(".picture .marker") == 3
        hand.choose("Problem", "QP")
        hand.widget.get_by_role("button", name="Add", exact=True).tap()
        swipe(hand, [(1, 2.5), (2, 3)])
        assert board.program_result.x == pytest.approx([2, 2])


def test_a_swipe_and_a_pinch_add_no_point(browser):
    with plain_page(browser, started(*TRIANGLE), PHONE) as hand:
        swipe(hand, [(1, 0.8), (1, 2)])
        assert hand.count(".picture .marker") == 3
        swipe(hand, [(0.9, 0.9), (0.5, 0.5)], [(1.3, 1.3), (1.9, 1.9)])
        assert hand.count(".picture .marker") == 3


@pytest.mark.parametrize("scene", ["SVM", "QP"])
def test_a_phone_shows_a_step_with_its_picture_and_its_sentence(browser, scene):
    with plain_page(browser, started(scene=scene), PHONE) as hand:
        hand.widget.get_by_role("button", name="Step through").tap()
        hand.press("Next")
        top, last = (hand.widget.locator(p).bounding_box() for p in (".headline", ".sentence"))
        assert last["y"] + last["height"] - top["y"] < 560


def test_the_undo_key_keeps_a_box_and_its_answer_together(browser):
    board = started(*TRIANGLE)
    with plain_page(browser, board, PROJECTOR) as hand:
        box = hand.widget.get_by_label("Value of C", exact=True)
        for keys, C in [
            (["Control+a", *"0.01", "Enter"], 0.01),
            (["Control+z"], 1),
            (["Control+Shift+z"], 0.01),
            (["7", "Control+z"], 0.01),
        ]:
            for key in keys:
                box.press(key)
            hand.settle()
            assert float(box.input_value()) == board.result.svm.C[0] == C


def test_nothing_can_be_stepped_without_an_answer(browser):
    with plain_page(browser, started(preset="xor", C=HARD), PROJECTOR) as hand:
        assert hand.widget.get_by_role("button", name="Step through").is_disabled()


@pytest.mark.parametrize("device", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_nothing_is_cut_in_any_preset(browser, device):
    with plain_page(browser, started(C=HARD), device) as hand:
        for scene, presets in ("SVM", points.PRESETS), ("QP", program.PRESETS):
            hand.choose("Problem", scene)
            for preset in presets:
                hand.choose("Example", preset)
                assert hand.cut() == [], preset
        assert hand.page.evaluate("document.body.scrollWidth") <= device["viewport"]["width"]


def test_a_box_that_is_too_narrow_would_be_seen(browser):
    with plain_page(browser, started(C=0.0019), PROJECTOR) as hand:
        hand.page.add_style_tag(content="input[type=text] { width: 5ch !important }")
        assert hand.cut() == ["0.0019"]


def test_a_double_click_stays_in_smo_and_end_reaches_the_optimum(browser):
    with plain_page(browser, started(preset="xor", C=10), PROJECTOR) as hand:
        hand.widget.get_by_role("button", name="Step through SMO").dblclick(delay=200)
        assert hand.text(".headline") == "SMO step 0: not yet optimal"
        hand.press("End")
        assert hand.text(".headline").endswith(": optimal")


def test_a_line_is_dragged_and_the_method_is_stepped(browser):
    board = started(scene="QP")
    with plain_page(browser, board, PROJECTOR) as hand:
        hand.drag((1, 1.5), (0, 0.5))  # row 0
        assert board.setup.program.h[0] == pytest.approx(1, abs=0.05)
        hand.press("Undo")
        for label in ("Step through the method", "Next", "Next", "Back"):
            hand.press(label)
        assert hand.text(".headline") == "Step 1: not yet optimal"
        assert hand.count(".picture .wall.active") == 1


def test_a_typed_constraint_stays_in_its_box_until_it_is_accepted(browser):
    with plain_page(browser, started(scene="QP", preset="unconstrained"), PROJECTOR) as hand:
        box = hand.widget.get_by_label("New constraint")
        for text, left in ("x1 <=", "x1 <="), ("x1 >= 20", ""):
            box.fill(text)
            box.press("Enter")
            hand.settle()
            assert box.input_value() == left
        hand.press("Show it")
        assert hand.count(".picture .wall.active") == 1
        hand.press("Remove constraint 1")
        assert hand.count(".picture .wall") == 0


def test_the_buttons_save_and_load(browser, tmp_path):
    board = started(*TRIANGLE, C=7)
    with plain_page(browser, board, PROJECTOR) as hand:
        with hand.page.expect_download() as download:
            hand.press("Save")
        hand.choose("Example", "moons")
        (tmp_path / "other.json").write_text("[1, 2]")
        for path, words in (
            (tmp_path / "other.json", "cannot be opened"),
            (download.value.path(), "3 support"),
        ):
            with hand.page.expect_file_chooser() as chooser:
                hand.press("Load")
            chooser.value.set_files(path)
            hand.widget.get_by_text(words).wait_for()
        assert (board.result.svm.X.tolist(), board.result.svm.C[0]) == (TRIANGLE[0], 7)
