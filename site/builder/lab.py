"""OUT/lab: the course in JupyterLite."""

import json
import shutil
import sysconfig
from importlib.metadata import version
from pathlib import Path

from builder import ROOT, SOURCES, run, runtime
from notebooks import handout

# What the kernel, the lessons and svmqp's readers take from Pyodide's distribution.
FROM_PYODIDE = (
    *("micropip", "ipython", "jedi", "typing-extensions"),
    *("numpy", "scipy", "matplotlib", "scikit-learn", "pandas", "rich", "charset-normalizer"),
)
# What Pyodide lacks. Each has the version installed here, which suits the extensions below.
FROM_PIP = ("comm", "ipywidgets", "jupyterlab-widgets", "anywidget", "psygnal")
EXTENSIONS = (
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "jupyterlab_pygments",
)

# The way from the kernel's worker, in lab/extensions/@jupyterlite/NAME/static, to the site's top.
TOP = "../" * 5


def write(out: Path, wheel: Path, work: Path, *, own_pyodide: bool, solutions: bool) -> None:
    """Build JupyterLite in `out`. `wheel` lies beside it, as does the site's own Pyodide."""
    handout.write(TOP + wheel.name, work / "files", solutions=solutions)
    runtime.download([f"{name}=={version(name)}" for name in FROM_PIP], work / "pypi")
    shutil.copy(ROOT / "notebooks/.lab/overrides.json", work)
    kernel = {
        "pyodideUrl": ("./../pyodide/" if own_pyodide else runtime.OFFICIAL) + "pyodide.mjs",
        "disablePyPIFallback": own_pyodide,
        # Pyodide's threadpoolctl makes a deprecated call, about which a student can do nothing.
        "loadPyodideOptions": {"env": {"PYTHONWARNINGS": "ignore:JsProxy.as_object_map"}},
    }
    page = {
        "appName": "svmqp",
        "exposeAppInBrowser": True,  # for the tests, which add cells to a lesson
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
    settings = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
    }
    for name, values in settings.items():
        (work / name).write_text(json.dumps(values), encoding="utf-8")
    run("jupyterlite_core", "build", f"--output-dir={out}", cwd=work)
    shutil.copyfile(SOURCES / "builder/lab.html", out / "index.html")
