"""Running the examples of a page of the manual."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def code_in(page, language):
    """Join a page's blocks of code, but for those that install or build."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())
    return "".join(block for block in blocks if not block.startswith(("make ", "pip ")))


def run_examples(shell, python, cli, folder, monkeypatch):
    """Run commands and then Python. Plain commands run in this process, which has the models."""
    for name in "examples", "docs":
        (folder / name).symlink_to(ROOT / name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for line in shell.splitlines():
        if plain := re.fullmatch(r"paraext ([^|<>$#]*)(?:> (\S+))?", line):
            printed = cli(*shlex.split(plain[1])).out
            Path(plain[2] or os.devnull).write_text(printed)
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True)
    (folder / "example.py").write_text(python)
    runpy.run_path("example.py", run_name="__main__")
