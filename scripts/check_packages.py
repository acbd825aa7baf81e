"""Install the wheel, the sdist and the Git repository, each into a new environment with no extra,
and run the README's and the tutorial's commands there. The wheel also runs with its oldest
dependencies.

    python scripts/check_packages.py [wheel] [sdist] [git] [oldest]
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = "README.md", "docs/tutorial.md"
# The tests that need no package beyond paraext's own dependencies, Dask and pandas.
PLAIN_TESTS = "cli corpus encoder formats pipeline posterior text"
OTHERS = "test_stanza or of_transformers"


@cache
def built(scratch: Path) -> Path:
    """Build the wheel and the sdist, and return their folder."""
    subprocess.check_call([sys.executable, "-m", "pip", "install", "-q", "build"])
    subprocess.check_call([sys.executable, "-m", "build", "-q", "-o", scratch / "dist", ROOT])
    return scratch / "dist"


def requirements(way: str, scratch: Path) -> list[str | Path]:
    """List what pip is given for one way of installing."""
    if way == "git":
        return [f"git+{ROOT.as_uri()}"]
    package = next(built(scratch).glob("*.tar.gz" if way == "sdist" else "*.whl"))
    if way != "oldest":
        return [package]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    bounds = project["dependencies"] + extras["dask"] + extras["pandas"] + extras["spacy"]
    return [package, "pytest", *(bound.partition(",")[0].replace(">=", "==") for bound in bounds)]


def code_in(page: str, language: str) -> str:
    """Join a page's blocks of code, but for those that need the checkout."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())
    return "".join(block for block in blocks if not block.startswith("make "))


def check(way: str, scratch: Path) -> None:
    """Install paraext in one way, and run the pages' commands with it."""
    folder = scratch / way
    venv.create(folder, with_pip=True)
    for name in "docs", "examples", "tests":
        shutil.copytree(ROOT / name, folder / name)

    def python(*arguments: str | Path) -> None:
        subprocess.check_call([folder / "bin/python", *arguments], cwd=folder)

    python("-m", "pip", "install", "-q", "--no-compile", *requirements(way, scratch))
    if way == "oldest":
        python(ROOT / "scripts/install_spacy_model.py", "en_core_web_sm")
        files = (f"tests/test_{name}.py" for name in PLAIN_TESTS.split())
        python("-m", "pytest", "-q", "-k", f"not ({OTHERS})", "tests/pivot", "tests/runs", *files)
    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    for page in PAGES:
        commands = ["bash", "-exo", "pipefail", "-c", code_in(page, "sh")]
        subprocess.check_call(commands, cwd=folder, env=environment)
        python("-c", code_in(page, "python"))
    with (folder / "my-run/fragments.jsonl").open(encoding="utf-8") as lines:
        labels = Counter(json.loads(line)["label"] for line in lines)
    if not (labels["NP"] and labels["VP"]):
        sys.exit(f"{way}: no grammatical fragments, only {dict(labels)}")
    print(f"{way}: fragments {dict(labels)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for chosen in sys.argv[1:] or ["wheel", "sdist", "git", "oldest"]:
            check(chosen, Path(temporary))
