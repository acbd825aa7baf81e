import itertools
import json

import pytest

from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.report.bidi import BROWSERS
from tests.report.browser import SIZES, browser_page
from tests.report.runs import write_run


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request, tmp_path_factory):
    with browser_page(request.param, tmp_path_factory.mktemp(request.param)) as page:
        yield page


@pytest.fixture
def desktop(browser):
    """Script errors and whatever the policy blocks are logged, and fail the test."""
    browser.resize("desktop")
    yield browser
    browser.script("try { localStorage.clear(); } catch {}")
    assert [entry["text"] for entry in browser.take_events("log.entryAdded")] == []


@pytest.fixture(params=SIZES)
def page(desktop, request):
    desktop.resize(request.param)
    return desktop


@pytest.fixture
def report(tmp_path):
    """Each page is written over the last."""
    numbers = itertools.count()

    def write(*results, budget=None, corrections=(), **manifest):
        run = Run(write_run(tmp_path / f"run{next(numbers)}", results, **manifest))
        path = tmp_path / "report.html"
        return write_report(run, path, budget=budget or Budget(), corrections=corrections)

    return write


@pytest.fixture
def corrections_file(tmp_path):
    def write(*records):
        path = tmp_path / "corrections.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def ferry_run(tmp_path_factory):
    """Segments of three documents."""
    from paraext.cli import main
    from tests.test_segments import FERRY, NO_MODEL

    folder = tmp_path_factory.mktemp("ferry") / "run"
    assert main(["align", str(FERRY), "-o", str(folder), *NO_MODEL]) == 0
    return folder
