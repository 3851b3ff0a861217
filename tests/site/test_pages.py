"""The front page, the manual and the executed lessons of a built site."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from builder import ROOT

from svmqp.web.links import document_of
from tests.notebooks.course import LESSONS
from tests.playground.hand import PHONE
from tests.site.visit import visitor

pytestmark = pytest.mark.slow


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_every_page_is_there_and_every_lesson_was_run(site):
    front = text_of(site / "index.html")
    assert all(f"docs/{page.stem}.html" in front for page in ROOT.glob("docs/*.md"))
    for lesson in LESSONS:
        page = text_of(site / f"notebooks/{lesson}.html")
        assert f"notebooks/{lesson}.html" in front and f"?path={lesson}.ipynb" in page
        assert 'src="../_images/' in page and "piplite" not in page


def test_all_that_a_page_loads_or_links_to_is_in_the_site(site):
    pages = [*site.glob("*.html"), *site.glob("[adnps]*/**/*.html")]
    broken = []
    for page in pages:
        for tag, target in re.findall(r'<(\w+)[^<>]* (?:href|src)="([^"]*)"', text_of(page)):
            address = urlsplit(unescape(target))
            if address.scheme:
                is_sound = tag == "a" or address.scheme == "data"
            else:
                is_sound = target[:1] != "/" and (page.parent / unquote(address.path)).exists()
            broken += [] if is_sound else [(page.name, target)]
    assert broken == []


def test_a_widget_becomes_a_link_to_its_scene(site):
    page = text_of(site / "notebooks/12_playground.html")
    links = re.findall(r'playground/index\.html(#[^"]+)', page)
    assert len({document_of(link) for link in links}) >= 6


def test_the_front_page_fits_a_screen_and_a_phone(browser, server):
    with visitor(browser, server) as reader:
        reader.go("")
        reader.page.locator("mjx-container").wait_for()
        doors = reader.page.locator(".doors").bounding_box()
        assert doors["y"] + doors["height"] <= reader.page.viewport_size["height"]
    with visitor(browser, server, PHONE) as reader:
        reader.go("")
        assert reader.page.evaluate("document.body.scrollWidth") <= PHONE["viewport"]["width"]


def test_the_mathematics_is_typeset_without_another_host(browser, server):
    with visitor(browser, server) as reader:
        for lesson in LESSONS:
            reader.go(f"notebooks/{lesson}.html")
            reader.page.evaluate("() => MathJax.startup.promise")
            assert reader.page.locator("mjx-container").count(), lesson
            faults = "mjx-merror, mjx-mtext[style*='red'], .math:not(:has(mjx-container))"
            assert reader.page.locator(faults).all_text_contents() == [], lesson
        assert reader.elsewhere == []


def test_search_finds_the_manual_and_the_lessons(browser, server):
    with visitor(browser, server) as reader:
        reader.go("search.html?q=Mercer")
        for page in ("notebooks/06_kernels.html", "docs/"):
            reader.page.locator(f'.search a[href^="{page}"]').first.wait_for()
        reader.go("search.html?q=Lagrangian")
        reader.page.locator(".search .context mjx-container").first.wait_for()
        reader.page.wait_for_function(
            r"[...document.querySelectorAll('.context')].every((p) => !/\\[([]/.test(p.innerText))"
        )


def test_no_page_names_a_folder_of_the_builder(site):
    folders = [str(ROOT), f"{Path.home()}/"]
    for page in site.glob("*/*.html"):
        assert not any(folder in text_of(page) for folder in folders), page


def test_the_reference_is_made_from_the_docstrings(site):
    page = text_of(site / "api/svmqp.html")
    assert 'id="svmqp.solve_exact"' in page and 'class="doctest highlight' in page


def test_the_page_on_installing_gives_the_address_of_the_wheel(browser, server, site):
    (wheel,) = site.glob("*.whl")
    with visitor(browser, server) as reader:
        reader.go("install.html")
        assert server.address + wheel.name in reader.page.inner_text("article pre")
