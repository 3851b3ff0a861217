"""`python -m benchmarks.first_verdict SITE`: three first visits to each live page of a site."""

import sys
import time
from collections.abc import Iterator

from tests.playground.hand import chromium
from tests.site.visit import Visitor, serve, visitor

LATER = {
    "an LP": "max 5a + 4b st a + b <= 5; b >= 3; a >= 0",
    "an SVM": "hard margin: (0,0)-, (2,0)+, (0,2)+, (3,3)+",
    "the first curved problem, with SymPy's start": "min x + 2y st x^2 + y^2 <= 1",
    "another curved problem": "min x^2 + 2y^2 st x^2 + y^2 = 1",
}


def playground(student: Visitor) -> Iterator[str]:
    """Yields the name of each stage as it ends."""
    student.go("playground/")
    student.widget.wait_for()
    yield "picture"
    yield f"verdict ({student.wait_for_python()})"


def solve(student: Visitor) -> Iterator[str]:
    """The example that the page opens on is solved in advance, so another one is typed."""
    student.go("solve/")
    student.page.get_by_label("Problem", exact=True).fill("min x^2 + 2y^2 st x + y >= 3; x <= 4")
    student.press_button("Solve")
    student.page.get_by_text("The minimum is 6").wait_for()
    yield "first answer"
    student.idle()
    yield "its worked solution"


def main(site: str) -> None:
    for visit in (playground, solve) * 3:
        with chromium() as browser, serve(site) as server, visitor(browser, server) as student:
            start = time.perf_counter()
            times = [f"{name} after {time.perf_counter() - start:.1f} s" for name in visit(student)]
            size = sum(file.stat().st_size for file in server.asked if file.is_file())
            print(f"{visit.__name__}/: {', '.join(times)}, {size / 1e6:.1f} MB")
            for name, text in LATER.items() if visit is solve else ():
                student.page.get_by_label("Problem", exact=True).fill(text)
                start = time.perf_counter()
                student.press_button("Solve")
                student.page.locator("#answer .verdict").wait_for()
                print(f"  {name}: {time.perf_counter() - start:.2f} s")
                student.idle()


if __name__ == "__main__":
    main(*sys.argv[1:])
