"""The manual's examples run, its other command lines parse, and its links lead somewhere."""

import re
import shlex

import pytest

from paraext.cli import build_parser
from tests.manual import ROOT, code_in, run_examples

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


WITH_EXAMPLES = [page for page in PAGES if code_in(page, "sh") or code_in(page, "python")]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    run_examples(code_in(page, "sh"), code_in(page, "python"), cli, tmp_path, monkeypatch)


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
