"""OUT/lab: the course in JupyterLite, with svmqp loaded before the first cell runs."""

import json
import shutil
import sysconfig
from importlib.metadata import version
from pathlib import Path

import nbformat

from builder import ROOT, SOURCES, run, runtime
from notebooks import handout

# What svmqp takes from Pyodide's distribution. It imports many of them only on first use, where
# the kernel would not notice, so all are loaded at its start.
DEPENDENCIES = (
    *("numpy", "scipy", "matplotlib", "scikit-learn", "pandas", "sympy"),
    *("rich", "charset-normalizer", "typing-extensions"),
)
FOR_KERNEL = ("micropip", "ipython", "jedi")
# A student's own `import cvxpy` loads these, if the distribution has them.
OPTIONAL = ("cvxpy-base",)
# What Pyodide lacks. Each has the version installed here, which suits the extensions below.
FROM_PIP = (
    *("lark", "latex2mathml", "openpyxl", "et-xmlfile"),
    *("comm", "ipywidgets", "jupyterlab-widgets", "anywidget", "psygnal"),
)
EXTENSIONS = (
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "jupyterlab_pygments",
)

# The way from the kernel's worker, in lab/extensions/@jupyterlite/NAME/static, to the site's top.
TOP = "../" * 5

SAVE_SECONDS = 2
KEEPING = (
    "Your work is saved every few seconds, **in this browser only**. To keep a copy, choose "
    "*File → Download*. To stop a cell that does not end, choose *Kernel → Restart Kernel*: "
    "the ■ button cannot stop it here."
)


def packages(distribution: runtime.Distribution) -> list[str]:
    """The names of the packages that a site copies from this distribution."""
    return [*DEPENDENCIES, *FOR_KERNEL, *filter(distribution.has, OPTIONAL)]


def write(out: Path, wheel: Path, work: Path, *, own_pyodide: bool, solutions: bool) -> None:
    """Build JupyterLite in `out`. `wheel` lies beside it, as does the site's own Pyodide."""
    _write_lessons(work / "files", wheel, solutions=solutions)
    wheels = runtime.download([f"{name}=={version(name)}" for name in FROM_PIP], work / "pypi")
    # The lab's own index has svmqp, so %pip never asks PyPI, where that name is not ours.
    wheels.append(Path(shutil.copy(wheel, work / "pypi")))
    kernel = {
        "pyodideUrl": ("./../pyodide/" if own_pyodide else runtime.OFFICIAL) + "pyodide.mjs",
        "disablePyPIFallback": own_pyodide,
        "loadPyodideOptions": {
            "packages": [*DEPENDENCIES, *(f"{TOP}{out.name}/pypi/{w.name}" for w in wheels)],
            # Pyodide's threadpoolctl makes a deprecated call, about which a student can do nothing.
            "env": {"PYTHONWARNINGS": "ignore:JsProxy.as_object_map"},
        },
    }
    page = {
        "appName": "svmqp",
        "exposeAppInBrowser": True,  # for lab.js
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    installed = Path(sysconfig.get_path("data")) / "share/jupyter/labextensions"
    options = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # other extensions that are installed here stay out
        "federated_extensions": [str(installed / name) for name in EXTENSIONS],
    }
    overrides = json.loads((ROOT / "notebooks/.lab/overrides.json").read_text(encoding="utf-8"))
    overrides["@jupyterlab/docmanager-extension:plugin"]["autosaveInterval"] = SAVE_SECONDS
    settings = {
        "overrides.json": overrides,
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
    }
    for name, values in settings.items():
        (work / name).write_text(json.dumps(values), encoding="utf-8")
    run("jupyterlite_core", "build", f"--output-dir={out}", cwd=work)
    shutil.copyfile(SOURCES / "builder/lab.html", out / "index.html")
    shutil.copyfile(SOURCES / "builder/lab.js", out / "lab/phone.js")
    app = (out / "lab/index.html").read_text(encoding="utf-8")
    more = '<link rel="icon" href="favicon.ico"><script type="module" src="phone.js"></script>'
    app = app.replace("</head>", f"{more}</head>")
    (out / "lab/index.html").write_text(app, encoding="utf-8")


def _write_lessons(out: Path, wheel: Path, *, solutions: bool) -> None:
    """The lessons, each with a note on saving in the place of its set-up cell."""
    handout.write(TOP + wheel.name, out, solutions=solutions)
    for lesson in out.glob("*.ipynb"):
        notebook = nbformat.read(lesson, as_version=4)
        for i, cell in enumerate(notebook.cells):
            if "setup" in cell.metadata.get("tags", ()):
                notebook.cells[i] = nbformat.v4.new_markdown_cell(f"> {KEEPING}")
        nbformat.write(notebook, lesson)
    title, _, rest = (out / "README.md").read_text(encoding="utf-8").partition("\n")
    (out / "README.md").write_text(f"{title}\n\n> {KEEPING}\n{rest}", encoding="utf-8")
