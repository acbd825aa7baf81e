"""The page as a reader uses it."""

import pytest

from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.browser import chromium
from tests.report.runs import grid, result, write_run
from tests.test_diff import NEW, OLD
from tests.test_segments import FERRY, NO_MODEL

SELECTED = '[aria-selected="true"] .text'
CHOOSE = """right.selectedIndex = arguments[0];
right.dispatchEvent(new Event('change', {bubbles: true}));"""
STORY = result(
    "story",
    {
        "x": ["😀𝒜 The quick hare slept.", "Nobody’s cafe\u0301 (open)."],
        "y": ["A fast rabbit dozed.", "The end."],
        "z": ["הארנב ישן.", "It was over."],
    },
    [[0, 0, 0], [1, -1, -1], [-1, 1, 1]],
    [(0, 4, 0.5), (0, 2, 0.9), (3, 5, 0.7)],
    [(0, "quick hare", 2, "fast rabbit"), (0, "hare slept", 4, "ישן")],
)
AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    "a\tb\nc\r\nd\u2028e",
    "a ||| b",
    "__proto__",
    "constructor",
    "$data ${script} &amp; \\u003c \"'",
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def page(browser):
    """Script errors and whatever the policy blocks are logged, and fail the test."""
    yield browser
    assert browser.driver.get_log("browser") == []


@pytest.fixture
def report(tmp_path):
    def write(*results, budget=None, **manifest):
        run = Run(write_run(tmp_path / "run", results, **manifest))
        return write_report(run, budget=budget or Budget())

    return write


def test_a_real_run_shows_every_sentence_and_requests_nothing(page, example_run, tmp_path):
    page.open(write_report(Run(example_run), tmp_path / "page.html"))
    shown = page.texts("td .text")
    page.find("#group-on").click()
    expected = [record["text"] for record in records(example_run / "sentences.jsonl")]
    assert sorted(shown + page.texts("td .text")) == sorted(expected)
    assert page.texts("td mark") and not page.text("#left-out")
    assert page.script("return performance.getEntriesByType('resource')") == []
    assert "default-src 'none'" in page.find("meta[http-equiv]").get_attribute("content")


def test_selecting_shows_links_partners_and_fragments(page, report):
    page.open(report(STORY))
    assert page.texts("thead th") == ["row", "x", "y", "z"]
    assert page.texts("td.gap span") == ["Ø"] * 3
    assert page.texts('[data-column="0"] mark') == ["quick ", "hare", " slept"]
    page.cell(0, 0).click()
    assert page.texts("#details .score") == page.texts("td .score") == ["0.90", "0.50"]
    assert page.texts("td.partner .text") == ["A fast rabbit dozed.", "הארנב ישן."]
    assert page.texts(".fragment")[0] == "quick hare ≈ fast rabbit NP 0.75"
    page.cell(0, 1).click()
    assert page.texts('[data-column="0"] mark.active') == ["quick ", "hare"]
    assert page.find('[data-column="2"] .text').value_of_css_property("direction") == "rtl"


def test_everything_works_by_keyboard(page, report):
    page.open(report(STORY, grid("other", 2, 2)))
    page.press(*["TAB"] * 7, "ENTER")
    assert page.focused() == page.cell(0, 0)
    page.press("DOWN", "RIGHT")
    assert page.focused() == page.cell(1, 1) and not page.texts(SELECTED)
    page.press("DOWN", "TAB", "TAB", "TAB", "ENTER")
    assert page.focused() == page.cell(2, 2) and page.texts(SELECTED) == ["It was over."]
    page.press("ESCAPE")
    assert page.focused() == page.cell(2, 2) and not page.texts(SELECTED)
    page.press("/", "rabbit", "ENTER")
    assert page.texts(SELECTED) == ["A fast rabbit dozed."]
    page.press(*["SHIFT+TAB"] * 3, "DOWN")
    assert page.texts("thead th") == ["row", "d000", "d001"]


def test_the_slider_hides_links_and_their_fragments(page, report):
    page.open(report(STORY))
    page.cell(0, 0).click()
    page.find("#score").send_keys("")
    page.press("RIGHT")
    assert page.text("#selection-title") == "1 link, and 1 with a lower score"
    assert page.texts("td mark") == ["quick hare", "fast rabbit"]
    page.press("END")
    assert "1 of 3 links" in page.text("#group-summary")
    page.press("HOME")
    assert page.text("#selection-title") == "2 links"


def test_search_filters_rows_and_reaches_other_groups(page, report):
    page.open(report(grid("first", 2, 2), grid("second", 2, 2), STORY))
    page.press("/", "nobody's CAFÉ (")
    assert page.text("#matches") == "0 sentences" and page.text("#no-rows")
    page.find("#search-on").click()
    assert page.texts("tbody th") == ["1"]
    assert page.texts(".found") == ["Nobody’s cafe\u0301 ("]
    page.find("#search-on").click()
    assert page.text("#matches") == "1 sentence, none in other groups"


def test_the_plot_follows_its_documents_and_selects(page, report):
    page.open(report(STORY))
    before = page.script("return document.querySelector('canvas').toDataURL()")
    page.find("#down").send_keys("y")
    page.find("#across").send_keys("z")
    assert page.text("#plot-summary") == "1 link"
    assert page.script("return document.querySelector('canvas').toDataURL()") != before
    page.script(
        """const { x, y } = plotLayout(view).dots[0], plot = byId("plot");
        const { left, top } = plot.getBoundingClientRect();
        plot.dispatchEvent(new MouseEvent("click", { clientX: left + x, clientY: top + y }));"""
    )
    assert page.texts(SELECTED) == ["The end."]


def test_a_large_group_is_drawn_a_page_at_a_time(page, report):
    page.open(report(grid("g", 100, 120)))
    assert len(page.texts("td")) == 50 * 8
    page.cell(0, 0).click()
    assert len(page.texts("#details li")) == 30
    page.find("#more").click()
    page.press("ENTER")
    assert page.texts(SELECTED) == ["g 31:0."]
    page.press("END", "CONTROL+END", "PAGE_UP")
    assert page.texts(SELECTED) == ["g 99:69."]
    page.find('[aria-label="Next rows"]').click()
    assert page.text("#rows span") == "101–120 of 120 rows"
    page.find('[aria-label="Previous documents"]').click()
    assert page.text("#columns span") == "89–96 of 100 documents"
    page.press("/", "g 42:77.", "ENTER")
    assert page.texts(SELECTED) == ["g 42:77."]


def test_what_is_left_out_is_said(page, report):
    page.open(report(*(grid(name, 2, 10) for name in "abc"), budget=Budget(sentences=26)))
    assert "2 of 3 groups, 26 of 60 sentences" in page.text("#left-out")
    assert not page.text("#group-notice")
    page.find("#group-on").click()
    assert "6 of 20 sentences" in page.text("#group-notice")


def test_a_run_without_groups(page, report):
    failed = [{"group": f"g{k}", "reason": "too long"} for k in range(202)]
    page.open(report(failed=failed, warnings=[{"group": "g", "doc": None, "reason": "odd"}]))
    assert page.text("#left-out") == "There is no group to show."
    assert page.text("#problems summary") == "202 groups failed and 1 warning"
    assert page.texts("#problems li")[-1] == "run.json lists 3 more."


def test_text_stays_text(page, report):
    texts = {text: [text] for text in AWKWARD}
    links = [(0, k, 0.5) for k in range(1, len(texts))]
    fragments = [(0, AWKWARD[0], k, AWKWARD[k]) for _, k, _ in links]
    groups = [result(name, texts, [[0] * len(texts)], links, fragments) for name in AWKWARD]
    skipped = [{"group": text, "doc": text, "reason": text} for text in AWKWARD]
    page.open(report(*groups, skipped=skipped))
    page.cell(0, 0).click()
    for selector in "#group option", "#down option", "thead bdi", "td .text", "#details .text":
        assert page.texts(selector) == AWKWARD
    assert page.texts("#problems li") == [f"{text} / {text} skipped: {text}" for text in AWKWARD]
    assert not page.texts("img")


@pytest.mark.parametrize("width", [320, 700, 1000])
def test_the_page_fits_its_window(page, report, width):
    long = "w" * 3000
    group = result(long, {long: [long], "b": ["B."]}, [[0, 0]], [(0, 1, 0.5)])
    page.open(report(group, STORY), width, scheme="dark")
    page.find("td").send_keys(" ")
    assert page.script("return document.documentElement.scrollWidth") <= width
    assert page.texts(SELECTED) == [long[:1000] + "…"] and page.texts(".source .text") == [long]


def test_segments_stand_side_by_side_and_the_least_sure_can_come_first(page, cli, tmp_path):
    cli("align", FERRY, "-o", tmp_path, *NO_MODEL)
    page.open(write_report(Run(tmp_path)))
    assert page.texts("#sides thead th") == ["Score", "english", "french"]
    page.script("const [, right] = document.querySelectorAll('#sides-pair select');" + CHOOSE, 2)
    assert page.texts("#sides tbody tr:nth-child(3) small") == ["2", "2–3"]
    scores = page.texts("#sides tbody th")
    page.find("#sides-order input").click()
    assert page.texts("#sides tbody th") == sorted(scores) != scores
    page.find("#search").send_keys("Nebel")
    assert len(page.texts("#sides tbody tr")) == 1
    page.script("const right = document.querySelector('#view');" + CHOOSE, 0)
    assert page.text("#table") and not page.text("#sides")


def test_changes_are_shown_for_two_files_and_in_a_run(page, cli, tmp_path):
    for name, text in ("1.txt", OLD), ("2.txt", NEW.replace("heavy", "<b>heavy")):
        (tmp_path / name).write_text(text)
    paths = sorted(tmp_path.iterdir())
    cli("diff", *paths, "--report", tmp_path / "diff.html")
    cli("align", *paths, "-o", tmp_path / "run")
    for path in tmp_path / "diff.html", write_report(Run(tmp_path / "run")):
        page.open(path)
        if path.name == "report.html":
            page.script("const right = document.querySelector('#view');" + CHOOSE, 1)
        page.find("#sides-order input").click()
        kinds = ["moved", "inserted", "split", "edited", "merged", "deleted"]
        assert page.texts("#sides tbody th") == kinds
        assert page.texts("#sides tr:nth-child(4) :is(del, ins)") == [" thick", " <b>heavy"]
