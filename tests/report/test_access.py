"""axe-core on each view, with marks and notices showing."""

from pathlib import Path

import pytest

from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.report.bidi import needs
from tests.report.runs import market

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
CHECK = """const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);"""
# The dark colours, without a browser's own way to ask for them.
DARK = """for (const { media } of document.styleSheets[0].cssRules) {
  if (media?.mediaText.includes("dark")) media.mediaText = "screen";
}
document.documentElement.style.colorScheme = "dark";"""


@pytest.fixture
def check(page):
    """The light colours at one width, and the dark ones at the other."""
    needs(AXE.exists(), "axe-core")

    def run():
        if page.script("return !window.axe"):
            target = {"context": page.context}
            source = AXE.read_text(encoding="utf-8")
            page.session.send(
                "script.evaluate", expression=source, target=target, awaitPromise=False
            )
            if page.size == "phone":
                page.script(DARK)
        assert page.script(CHECK) == []

    return run


def test_no_view_has_a_serious_violation(page, check, example_run, ferry_run, tmp_path):
    side = {"doc": "x", "sentence": 0, "text": "Gone."}
    stray = {"group": "other", "a": side, "b": side, "verdict": "reject"}
    page.open(write_report(Run(example_run), tmp_path / "page.html", corrections=[stray]))
    page.press("/", "sheep boy", "ENTER", "DOWN", "a", "r", "r")
    check()
    page.view("plot")
    check()
    page.view("pairs")
    page.set("#search", "sheep boy wolf")
    page.press("a", "r", "c")
    check()
    page.press("?")
    check()
    page.open(write_report(Run(ferry_run), tmp_path / "page.html"))
    page.press("a", "r")
    check()


def test_the_lexicon_has_no_serious_violation(page, check, report):
    page.open(report(market("friday"), market("monday"), budget=Budget(groups=1)))
    page.view("lexicon")
    page.press("DOWN", "ENTER")
    check()
    page.press("/", "lantern")
    check()
    page.press("s")
    check()
