"""The manual's examples run, its other command lines parse, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from paraext.cli import build_parser
from tests.conftest import EXAMPLES

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return "".join(block for block in found if not block.startswith(("make ", "pip ")))


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh") or blocks(p, "python")], ids=lambda p: p.name
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    """Plain commands run in this process, where the models are loaded already."""
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for line in blocks(page, "sh").splitlines():
        if plain := re.fullmatch(r"paraext ([^|<>$#]*)(?:> (\S+))?", line):
            printed = cli(*shlex.split(plain[1])).out
            Path(plain[2] or os.devnull).write_text(printed)
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True)
    (tmp_path / "example.py").write_text(blocks(page, "python"))
    runpy.run_path("example.py", run_name="__main__")


def test_indented_command_lines_parse():
    lines = [m for p in PAGES for m in re.findall(r"(?m)^    paraext ([^[$>#\n]*)", p.read_text())]
    assert all(build_parser().parse_args(shlex.split(line)).run for line in lines) and lines


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
