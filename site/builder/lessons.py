"""The lessons, run and made ready for pages that have no kernel."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from builder import ROOT, BuildError
from svmqp.web.links import link_of
from svmqp.web.playground import PREFIX

FOLDER = ROOT / "notebooks"
CELL_SECONDS = 1800
VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def execute_all(out: Path, pattern: str = "*") -> None:
    """Write the lessons that match to `out` with their outputs. An error stops the build."""
    out.mkdir(parents=True)
    lessons = sorted(path for path in FOLDER.glob("[0-9][0-9]_*.ipynb") if path.match(pattern))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for lesson, notebook in zip(lessons, pool.map(execute, lessons), strict=True):
            nbformat.write(as_page(notebook, lesson.name), out / lesson.name)
            print(f"  {lesson.name}", flush=True)


def execute(lesson: Path) -> NotebookNode:
    notebook = nbformat.read(lesson, as_version=4)
    variables = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    variables.pop("MPLBACKEND", None)  # the kernel then draws into the notebook
    client = NotebookClient(notebook, timeout=CELL_SECONDS, extra_arguments=["--log-level=ERROR"])
    try:
        return client.execute(cwd=str(lesson.parent), env=variables)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise BuildError(f"{lesson.name} does not run:\n{error}") from None


def as_page(notebook: NotebookNode, name: str) -> NotebookNode:
    """Drop the set-up cell, link to the lab, and put a link in the place of each playground."""
    widgets = notebook.metadata.pop("widgets", {}).get(STATE, {}).get("state", {})
    notebook.cells = [c for c in notebook.cells if "setup" not in c.metadata.get("tags", ())]
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if "text" in output:
                output.text = _without_local_paths(output.text)
            if view := output.get("data", {}).get(VIEW):
                scene = widgets.get(view["model_id"], {}).get("state", {}).get("_scene")
                link = scene and f"../playground/index.html{link_of(scene['document'], PREFIX)}"
                html = _button(link, "Open this scene in the playground") if link else ""
                output.data = {"text/html": html}
    title, _, rest = notebook.cells[0].source.partition("\n")
    run = _button(f"../lab/lab/index.html?path={name}", "Run this lesson in your browser")
    notebook.cells[0].source = f"{title}\n\n{run}\n\n{rest}"
    return notebook


def _without_local_paths(text: str) -> str:
    """A lesson may print where it looked for data. The builder's folders are nobody's business."""
    private = {os.environ.get("SVMQP_DATA"): "data", str(ROOT): "svmqp", str(Path.home()): "~"}
    for folder, name in private.items():
        if folder and len(folder) > 1:
            text = text.replace(folder, name)
    return text


def _button(address: str, words: str) -> str:
    return f'<p><a class="button" href="{address}">{words}</a></p>'
