"""The page as a reader uses it."""

import pytest

from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.browser import SELECTED, cell
from tests.report.runs import STORY, grid, result
from tests.test_diff import NEW, OLD


def test_a_real_run_shows_every_sentence_and_requests_nothing(desktop, example_run, tmp_path):
    desktop.open(write_report(Run(example_run), tmp_path / "page.html"))
    shown = desktop.texts("td > .text")
    desktop.click("#group-on")
    expected = [record["text"] for record in records(example_run / "sentences.jsonl")]
    assert sorted(shown + desktop.texts("td > .text")) == sorted(expected)
    assert desktop.texts("td mark") and not desktop.text("#left-out")
    assert desktop.script("return performance.getEntriesByType('resource')") == []
    assert "default-src 'none'" in desktop.each("meta[http-equiv]", "node.content")[0]


def test_selecting_shows_links_partners_and_fragments(page, report):
    page.open(report(STORY))
    assert page.texts("thead th") == ["row", "x", "y", "z"]
    assert page.texts("td.gap span") == ["Ø"] * 3
    assert page.texts('[data-column="0"] mark') == ["quick ", "hare", " slept"]
    page.click(cell(0, 0))
    assert page.texts("#details .score") == page.texts("td .score") == ["0.90", "0.50"]
    assert page.texts("td.partner .text") == ["A fast rabbit dozed.", "הארנב ישן."]
    assert page.texts(".fragment > :not(.buttons)")[:2] == [
        "quick hare ≈ fast rabbit",
        "noun phrase, 0.75",
    ]
    page.click(cell(0, 1))
    assert page.texts('[data-column="0"] mark.active') == ["quick ", "hare"]
    assert page.each('[data-column="2"] .text', "getComputedStyle(node).direction")[0] == "rtl"


def test_the_slider_hides_links_and_their_fragments(desktop, report):
    desktop.open(report(STORY))
    desktop.click(cell(0, 0))
    desktop.each("#score", "node.focus()")
    desktop.press("RIGHT")
    assert desktop.text("#selection-title") == "1 link, and 1 with a lower score"
    assert desktop.texts("td mark") == ["quick hare", "fast rabbit"]
    desktop.press("END")
    assert "1 of 3 links" in desktop.text("#group-summary")
    desktop.press("HOME")
    assert desktop.text("#selection-title") == "2 links"


def test_search_filters_rows_and_reaches_other_groups(desktop, report):
    desktop.open(report(grid("first", 2, 2), grid("second", 2, 2), STORY))
    desktop.press("/", '"nobody\'s CAFÉ ("')
    assert desktop.text("#matches") == "0 sentences" and desktop.text("#scroller .empty")
    desktop.click("#search-on")
    assert desktop.texts("tbody th") == ["1"]
    assert desktop.texts(".found") == ["Nobody’s cafe\u0301 ("]
    desktop.click("#search-on")
    assert desktop.text("#matches") == "1 sentence, none in other groups"


def test_a_large_group_is_drawn_a_page_at_a_time(desktop, report):
    desktop.open(report(grid("g", 100, 120)))
    assert len(desktop.texts("td")) <= 50 * 8
    desktop.click(cell(0, 0))
    assert len(desktop.texts("#details li")) == 30
    desktop.click("#more")
    desktop.press("ENTER")
    assert desktop.texts(SELECTED) == ["g 31:0."]
    desktop.press("END", "CONTROL+END", "PAGE_UP")
    assert desktop.texts(SELECTED) == ["g 99:69."]
    desktop.set("#row", "110")
    assert desktop.is_in_sight(cell(110, 96))
    desktop.click('[aria-label="Previous documents"]')
    assert desktop.text("#columns span") == "89–96 of 100 documents"
    desktop.press("/", "g 42:77.", "ENTER")
    assert desktop.texts(SELECTED) == ["g 42:77."]


def test_what_is_left_out_is_said(desktop, report):
    desktop.open(report(*(grid(name, 2, 10) for name in "abc"), budget=Budget(sentences=26)))
    assert "2 of 3 groups, 26 of 60 sentences" in desktop.text("#left-out")
    assert not desktop.text("#group-notice")
    desktop.click("#group-on")
    assert "6 of 20 sentences" in desktop.text("#group-notice")


def test_a_run_without_groups(desktop, report):
    failed = [{"group": f"g{k}", "reason": "too long"} for k in range(202)]
    desktop.open(report(failed=failed, warnings=[{"group": "g", "doc": None, "reason": "odd"}]))
    assert desktop.text("#left-out") == "There is no group to show."
    assert desktop.text("#problems summary") == "202 groups failed and 1 warning"
    assert desktop.texts("#problems li")[-1] == "run.json lists 3 more."


@pytest.mark.parametrize("width", [320, 700, 1000])
def test_the_page_fits_its_window(desktop, report, width):
    long = "w" * 3000
    group = result(long, {long: [long], "b": ["B."]}, [[0, 0]], [(0, 1, 0.5)])
    desktop.resize(width)
    desktop.open(report(group, STORY))
    desktop.press("ENTER")
    assert desktop.script("return document.documentElement.scrollWidth") <= width
    assert desktop.texts(SELECTED) == [long[:1000] + "…"] and desktop.texts(".source .text") == [
        long
    ]
    for name in "plot", "pairs":
        desktop.each(f'[value="{name}"]', "node.click()")
        assert desktop.script("return document.documentElement.scrollWidth") <= width


def test_segments_stand_side_by_side_and_the_least_sure_can_come_first(page, ferry_run, tmp_path):
    page.open(write_report(Run(ferry_run), tmp_path / "page.html"))
    assert page.texts("#sheet thead th") == ["Score", "english", "french", "Mark"]
    page.set("#right", "german")
    assert page.texts("#sheet tbody tr:nth-child(3) small") == ["2", "2–3"]
    scores = page.texts("#sheet tbody th")
    page.click("#sides-order")
    assert page.texts("#sheet tbody th") == sorted(scores) != scores
    page.press("/", "Nebel")
    assert page.texts("#sheet .found") == ["Nebel"]
    assert len(page.texts("#sheet tbody tr")) == 1
    page.view("table")
    assert page.text("#table") and not page.text("#sheet")


def test_changes_are_shown_for_two_files_and_in_a_run(desktop, cli, tmp_path):
    for name, text in ("1.txt", OLD), ("2.txt", NEW.replace("heavy", "<b>heavy")):
        (tmp_path / name).write_text(text)
    paths = sorted(tmp_path.iterdir())
    cli("diff", *paths, "--report", tmp_path / "diff.html")
    cli("align", *paths, "-o", tmp_path / "run")
    for path in tmp_path / "diff.html", write_report(Run(tmp_path / "run")):
        desktop.open(path)
        if path.name == "report.html":
            desktop.view("changes")
        desktop.click("#sides-order")
        kinds = ["moved", "inserted", "split", "edited", "merged", "deleted"]
        assert desktop.texts("#sheet tbody th") == kinds
        assert desktop.texts("#sheet tr:nth-child(4) :is(del, ins)") == [" thick", " <b>heavy"]
    desktop.press("/", "heavy")
    assert desktop.texts("#sheet ins .found") == ["heavy"]


def test_the_table_works_by_keyboard(desktop, report):
    desktop.open(report(STORY))
    desktop.press("ENTER")
    assert desktop.has_focus(cell(0, 0))
    desktop.press("DOWN", "RIGHT")
    assert desktop.has_focus(cell(1, 1)) and not desktop.texts(SELECTED)
    desktop.press("DOWN", "ESCAPE")
    assert desktop.has_focus(cell(2, 1)) and not desktop.texts(SELECTED)
    desktop.press("/", "rabbit", "ENTER")
    assert desktop.texts(SELECTED) == ["A fast rabbit dozed."]
    desktop.press("ESCAPE", "?")
    assert desktop.has_focus("#close-keys")
