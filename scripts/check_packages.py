"""Install the wheel, the sdist and the Git repository, each into a new environment with no extra,
and run the README's commands there. The wheel also runs with its oldest dependencies.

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
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The tests that need no package beyond paraext's own dependencies, Dask and pandas.
PLAIN_TESTS = "cli corpus encoder formats pipeline posterior text"
OTHERS = "test_stanza or of_transformers"


@cache
def built(scratch: Path) -> Path:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "-q", "build"])
    subprocess.check_call([sys.executable, "-m", "build", "-q", "-o", scratch / "dist", ROOT])
    return scratch / "dist"


def requirements(way: str, scratch: Path) -> list[str | Path]:
    if way == "git":
        return [f"git+{ROOT.as_uri()}"]
    package = next(built(scratch).glob("*.tar.gz" if way == "sdist" else "*.whl"))
    if way != "oldest":
        return [package]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    bounds = project["dependencies"] + extras["dask"] + extras["pandas"]
    return [package, "pytest", *(own.partition(",")[0].replace(">=", "==") for own in bounds)]


def readme(language: str) -> str:
    """Its blocks of code, but for those that need the checkout."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "README.md").read_text())
    return "".join(block for block in blocks if not block.startswith("make "))


def check(way: str, scratch: Path) -> None:
    venv.create(folder := scratch / way, with_pip=True)
    for name in "docs", "examples", "tests":
        shutil.copytree(ROOT / name, folder / name)

    def python(*arguments: str | Path) -> None:
        subprocess.check_call([folder / "bin/python", *arguments], cwd=folder)

    python("-m", "pip", "install", "-q", "--no-compile", *requirements(way, scratch))
    if way == "oldest":
        python(ROOT / "scripts/install_spacy_model.py")
        files = (f"tests/test_{name}.py" for name in PLAIN_TESTS.split())
        python("-m", "pytest", "-q", "-k", f"not ({OTHERS})", "tests/pivot", "tests/runs", *files)
    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    commands = f"{readme('sh')}paraext report my-run"
    subprocess.check_call(["bash", "-exo", "pipefail", "-c", commands], cwd=folder, env=environment)
    python("-c", readme("python"))
    counts = json.loads((folder / "my-run/run.json").read_text())["counts"]
    if not counts["fragments"]:
        sys.exit(f"{way}: no fragments")
    print(f"{way}: {counts}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for chosen in sys.argv[1:] or ["wheel", "sdist", "git", "oldest"]:
            check(chosen, Path(temporary))
