"""The page solve/, with its Python in the browser."""

from pathlib import Path

import pytest

from svmqp.web.examples import EXAMPLES
from svmqp.web.solve import link_to
from tests.playground.hand import PHONE
from tests.site.visit import visitor

pytestmark = pytest.mark.slow

BAKERY = EXAMPLES["Linear program, with prices"]
KEPT = (Path(__file__).parent / "kept_format_1.json").read_text()


@pytest.fixture(scope="module")
def opened(browser, server):
    with visitor(browser, server) as visit:
        visit.errors = []
        visit.page.on("pageerror", lambda error: visit.errors.append(error))
        visit.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        visit.go("solve/")
        visit.idle()
        visit.at_first = visit.page.inner_text("#answer"), {file.name for file in server.asked}
        yield visit


@pytest.fixture
def student(opened):
    yield opened
    assert opened.errors == [] and opened.elsewhere == []


def box(student):
    return student.page.get_by_label("Problem", exact=True)


def solve(student, text):
    box(student).fill(text)
    student.press_button("Solve")
    student.idle()
    return student.page.inner_text("#answer")


def test_it_opens_on_a_solved_example_without_sympy(student):
    answer, fetched = student.at_first
    assert "The minimum is 1/2" in answer and "numpy.zip" in fetched and "sympy.zip" not in fetched


def test_typing_shows_the_reading_or_the_mistake_and_hides_the_old_answer(student):
    box(student).fill("min x^2 + (y")
    assert student.page.locator("#reading mark").inner_text() == "("
    assert student.page.locator("#answer").is_hidden()
    box(student).press(")")
    student.page.locator("#reading mjx-container").wait_for()


def test_steps_open_one_at_a_time_and_print_and_copy_whole(student):
    page, shown = student.page, student.page.locator("#steps .step:visible")
    assert "The maximum is 17" in solve(student, BAKERY) and "7/5" in page.inner_text("#answer")
    assert page.locator("#answer figure .feasible").count() and shown.count() == 1
    student.press_button("Next step")
    assert shown.count() == 2
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert "17" in shown.last.text_content() and shown.count() > 4 and box(student).is_hidden()
    page.emulate_media(media="screen")
    page.get_by_label("Method").select_option("simplex")
    student.idle()
    student.press_button("Copy as LaTeX")
    page.get_by_text("Copied").wait_for()
    assert "tableau" in page.evaluate("navigator.clipboard.readText()")


def test_every_example_is_solved_and_typeset(student):
    page = student.page
    for name in EXAMPLES:
        page.get_by_label("Examples").select_option(name)
        student.idle()
        student.press_button("All steps")
        assert page.inner_text("#answer .verdict").startswith("The "), name
        assert (
            page.locator("#steps mjx-container").count() and page.locator("#answer figure").count()
        )
        faults = page.locator("[data-mjx-error], #output .mistake, .formula:not(:has(svg))")
        assert faults.all_text_contents() == [], name


def test_points_are_pasted_and_a_label_stays_text(student):
    assert "w = (1, 1)" in solve(student, "x\ty\tclass\n0\t0\tno\n2\t0\tyes\n0\t2\tyes")
    solve(student, "min x^2 st <img src=x>")
    assert student.page.locator("main img:visible").count() == 0


def test_working_is_marked_without_the_answer(student):
    solve(student, BAKERY)
    student.press_button("Check my work")
    student.page.keyboard.type("bread = 3\ncake = 5\nobjective = 16")
    student.page.keyboard.press("Control+Enter")
    student.idle()
    lines = student.page.locator("#marks .line")
    assert [line.get_attribute("class") for line in lines.all()][:2] == ["line right", "line wrong"]
    assert "17" not in student.page.inner_text("main")


def test_practice_gives_hints_one_at_a_time_and_keeps_the_earlier_text(student):
    page = student.page
    box(student).fill(mine := "min (x - 7)^2")
    student.press_button("Practise")
    student.idle()
    assert box(student).input_value().startswith("minimise") and page.is_hidden("#answer")
    for count in (1, 2):
        student.press_button("Show a hint")
        student.idle()
        assert page.locator("#hints .step:visible").count() == count
    page.get_by_label("Examples").select_option("Your earlier text")
    assert box(student).input_value() == mine


def test_a_link_opens_its_problem_and_a_damaged_one_says_so(student):
    student.page.evaluate("(link) => (location.hash = link)", link := link_to("max 4t - t^2"))
    student.page.wait_for_function("problem.value === 'max 4t - t^2'")
    student.page.evaluate("(link) => (location.hash = link)", link[:-9])
    student.page.get_by_text("damaged or cut short").wait_for()
    assert box(student).input_value() == "max 4t - t^2"


def test_a_long_computation_is_stopped_and_a_reload_keeps_the_text(student):
    points = (f"({i * 37 % 101}, {i * 53 % 103}, {i % 7}){'+-'[i * i % 3 % 2]}" for i in range(450))
    box(student).fill(f"soft margin, C = 9, K = (1 + x·z)^5: {', '.join(points)}")
    student.press_button("Solve")
    student.press_button("Stop")
    student.page.get_by_text("was stopped").wait_for()
    assert "The maximum is 17" in solve(student, BAKERY)
    box(student).press("End")
    box(student).press("9")  # too late for the address
    typed = box(student).input_value()
    student.page.reload()
    assert box(student).input_value() == typed != BAKERY


def test_a_dark_phone_opens_kept_text_and_nothing_is_wider_than_it(browser, server):
    with visitor(browser, server, PHONE | {"color_scheme": "dark"}) as student:
        page = student.page
        page.add_init_script(f"localStorage.setItem('svmqp solve', JSON.stringify({KEPT}))")
        student.go("solve/")
        assert page.get_by_label("Your working").input_value() == "a = 2"
        box(student).focus()
        for key in ("Tab", "Enter"):  # to Solve, by the keyboard alone
            page.keyboard.press(key)
        student.idle()
        assert "The maximum is 22" in page.inner_text("#answer")
        student.press_button("All steps")
        page.get_by_text("The matrices", exact=True).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
        assert page.evaluate("getComputedStyle(answer).backgroundColor") == "rgb(22, 25, 29)"
