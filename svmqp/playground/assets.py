"""The front end as two texts, for a host that takes one script and one style sheet."""

import re
from pathlib import Path

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def script() -> str:
    """playground.js and the modules that it imports, as one module that exports `{ render }`."""
    modules: dict[Path, str] = {}

    def include(path: Path) -> None:
        if path not in modules:
            source = path.read_text(encoding="utf-8")
            for name in _IMPORT.findall(source):
                include((path.parent / name).resolve())
            modules[path] = re.sub(r"(?m)^export (?!default)", "", _IMPORT.sub("", source))

    include(_HERE / "playground.js")
    return "\n".join(modules.values())


def style() -> str:
    """playground.css."""
    return (_HERE / "playground.css").read_text(encoding="utf-8")
