"""The page as a reader uses it."""

import pytest

from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.browser import SELECTED, cell
from tests.report.runs import STORY, grid, result
from tests.test_diff import NEW, OLD


def test_a_real_run_shows_every_sentence_and_requests_nothing(desk, example_run, tmp_path):
    desk.open(write_report(Run(example_run), tmp_path / "page.html"))
    shown = desk.texts("td .text")
    desk.click("#group-on")
    expected = [record["text"] for record in records(example_run / "sentences.jsonl")]
    assert sorted(shown + desk.texts("td .text")) == sorted(expected)
    assert desk.texts("td mark") and not desk.text("#left-out")
    assert desk.script("return performance.getEntriesByType('resource')") == []
    assert "default-src 'none'" in desk.each("meta[http-equiv]", "node.content")[0]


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


def test_the_slider_hides_links_and_their_fragments(desk, report):
    desk.open(report(STORY))
    desk.click(cell(0, 0))
    desk.each("#score", "node.focus()")
    desk.press("RIGHT")
    assert desk.text("#selection-title") == "1 link, and 1 with a lower score"
    assert desk.texts("td mark") == ["quick hare", "fast rabbit"]
    desk.press("END")
    assert "1 of 3 links" in desk.text("#group-summary")
    desk.press("HOME")
    assert desk.text("#selection-title") == "2 links"


def test_search_filters_rows_and_reaches_other_groups(desk, report):
    desk.open(report(grid("first", 2, 2), grid("second", 2, 2), STORY))
    desk.press("/", '"nobody\'s CAFÉ ("')
    assert desk.text("#matches") == "0 sentences" and desk.text("#scroller .empty")
    desk.click("#search-on")
    assert desk.texts("tbody th") == ["1"]
    assert desk.texts(".found") == ["Nobody’s cafe\u0301 ("]
    desk.click("#search-on")
    assert desk.text("#matches") == "1 sentence, none in other groups"


def test_a_large_group_is_drawn_a_page_at_a_time(desk, report):
    desk.open(report(grid("g", 100, 120)))
    assert len(desk.texts("td")) <= 50 * 8
    desk.click(cell(0, 0))
    assert len(desk.texts("#details li")) == 30
    desk.click("#more")
    desk.press("ENTER")
    assert desk.texts(SELECTED) == ["g 31:0."]
    desk.press("END", "CONTROL+END", "PAGE_UP")
    assert desk.texts(SELECTED) == ["g 99:69."]
    desk.set("#row", "110")
    assert desk.is_in_sight(cell(110, 96))
    desk.click('[aria-label="Previous documents"]')
    assert desk.text("#columns span") == "89–96 of 100 documents"
    desk.press("/", "g 42:77.", "ENTER")
    assert desk.texts(SELECTED) == ["g 42:77."]


def test_what_is_left_out_is_said(desk, report):
    desk.open(report(*(grid(name, 2, 10) for name in "abc"), budget=Budget(sentences=26)))
    assert "2 of 3 groups, 26 of 60 sentences" in desk.text("#left-out")
    assert not desk.text("#group-notice")
    desk.click("#group-on")
    assert "6 of 20 sentences" in desk.text("#group-notice")


def test_a_run_without_groups(desk, report):
    failed = [{"group": f"g{k}", "reason": "too long"} for k in range(202)]
    desk.open(report(failed=failed, warnings=[{"group": "g", "doc": None, "reason": "odd"}]))
    assert desk.text("#left-out") == "There is no group to show."
    assert desk.text("#problems summary") == "202 groups failed and 1 warning"
    assert desk.texts("#problems li")[-1] == "run.json lists 3 more."


@pytest.mark.parametrize("width", [320, 700, 1000])
def test_the_page_fits_its_window(desk, report, width):
    long = "w" * 3000
    group = result(long, {long: [long], "b": ["B."]}, [[0, 0]], [(0, 1, 0.5)])
    desk.resize(width)
    desk.open(report(group, STORY))
    desk.press("ENTER")
    assert desk.script("return document.documentElement.scrollWidth") <= width
    assert desk.texts(SELECTED) == [long[:1000] + "…"] and desk.texts(".source .text") == [long]
    for name in "plot", "pairs":
        desk.each(f'[value="{name}"]', "node.click()")
        assert desk.script("return document.documentElement.scrollWidth") <= width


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


def test_changes_are_shown_for_two_files_and_in_a_run(desk, cli, tmp_path):
    for name, text in ("1.txt", OLD), ("2.txt", NEW.replace("heavy", "<b>heavy")):
        (tmp_path / name).write_text(text)
    paths = sorted(tmp_path.iterdir())
    cli("diff", *paths, "--report", tmp_path / "diff.html")
    cli("align", *paths, "-o", tmp_path / "run")
    for path in tmp_path / "diff.html", write_report(Run(tmp_path / "run")):
        desk.open(path)
        if path.name == "report.html":
            desk.view("changes")
        desk.click("#sides-order")
        kinds = ["moved", "inserted", "split", "edited", "merged", "deleted"]
        assert desk.texts("#sheet tbody th") == kinds
        assert desk.texts("#sheet tr:nth-child(4) :is(del, ins)") == [" thick", " <b>heavy"]
    desk.press("/", "heavy")
    assert desk.texts("#sheet ins .found") == ["heavy"]


def test_the_table_works_by_keyboard(desk, report):
    desk.open(report(STORY))
    desk.press("ENTER")
    assert desk.has_focus(cell(0, 0))
    desk.press("DOWN", "RIGHT")
    assert desk.has_focus(cell(1, 1)) and not desk.texts(SELECTED)
    desk.press("DOWN", "ESCAPE")
    assert desk.has_focus(cell(2, 1)) and not desk.texts(SELECTED)
    desk.press("/", "rabbit", "ENTER")
    assert desk.texts(SELECTED) == ["A fast rabbit dozed."]
    desk.press("ESCAPE", "?")
    assert desk.has_focus("#close-keys")
