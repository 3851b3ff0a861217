"""`python -m benchmarks.first_verdict SITE`: three first visits to a built site's playground."""

import sys
import time

from tests.playground.hand import chromium
from tests.site.visit import serve, visitor


def main(site: str) -> None:
    for _ in range(3):
        with chromium() as browser, serve(site) as server, visitor(browser, server) as student:
            start = time.perf_counter()
            student.go("playground/")
            student.widget.wait_for()
            picture = time.perf_counter() - start
            state = student.wait_for_python()
            verdict = time.perf_counter() - start
            size = sum(file.stat().st_size for file in server.asked if file.is_file())
            print(
                f"picture after {picture:.1f} s, {state} after {verdict:.1f} s, {size / 1e6:.1f} MB"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
