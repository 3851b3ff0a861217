"""Use the installed svmqp as a new user would. Run it outside the checkout, whose path it takes."""

import doctest
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import svmqp

checkout, installed = Path(sys.argv[1]).resolve(), Path(svmqp.__file__).parent
assert checkout not in installed.parents, "svmqp was imported from the checkout"

for source in (checkout / "svmqp").rglob("*"):
    if source.is_file() and source.suffix != ".pyc":
        assert (installed / source.relative_to(checkout / "svmqp")).exists(), f"{source} is missing"

example = re.search(r"```python\n(.*?)```", (checkout / "README.md").read_text("utf-8"), re.S)[1]
test = doctest.DocTestParser().get_doctest(example, {}, "README", None, 0)
result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
assert result.attempted and not result.failed, "the README's example gives another output"

subprocess.run([sys.executable, "-m", "svmqp.verify"], check=True)
with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-m", "svmqp.figures", folder], check=True)
    assert any(Path(folder).glob("*.png")), "no figure was written"
