"""The page does not mislead: about old and new, relations, gaps, its address and names."""

import pytest

from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.report.bidi import until
from tests.report.browser import SELECTED, cell
from tests.report.runs import STORY, grid, result
from tests.test_any_order import ARTICLE, NEWS, SUMMARY

BEFORE = [
    "The mill stood by the river.",
    "Its wheel turned all day.",
    "Farmers brought their grain.",
]
AFTER = [
    "The mill stood by the stream.",
    "Its wheel turned all night.",
    "Farmers brought their corn.",
]


def visible(page, selector):
    return [
        text for text in page.each(selector, "node.checkVisibility() && node.textContent") if text
    ]


@pytest.mark.parametrize(
    ("names", "in_folder"), [(("old", "new"), True), (("old", "new"), False), (("z", "a"), False)]
)
def test_changes_go_from_old_to_new_and_can_be_swapped(page, cli, tmp_path, names, in_folder):
    (folder := tmp_path / "texts").mkdir()
    paths = [folder / f"{name}.txt" for name in names]
    for path, sentences in zip(paths, (BEFORE, AFTER), strict=True):
        path.write_text(" ".join(sentences))
    cli("align", *([folder] if in_folder else paths), "-o", tmp_path / "run")
    cli("diff", *paths, "--report", tmp_path / "diff.html")
    for url in write_report(Run(tmp_path / "run")), tmp_path / "diff.html":
        page.open(f"{url.as_uri()}#view=changes")
        for words, old in ((" river", " stream"), names[0]), ((" stream", " river"), names[1]):
            assert tuple(page.texts("#sheet tr:first-child :is(del, ins)")) == words
            labels = visible(page, "#sheet thead th, #sheet tr:first-child .owner")
            assert labels[-2].startswith("Old: ") and labels[-1].startswith("New: ")
            assert labels[-2].removesuffix(".txt").endswith(old)
            page.click("#swap")


def test_changes_are_offered_for_any_two_documents(page, report):
    texts = {"1": BEFORE, "2": ["No."], "3": [*AFTER[:2], "Nobody came."]}
    page.open(report(result("g", texts, [[0, 0, 0], [1, -1, 1], [2, -1, 2]], [(0, 4, 0.9)])))
    page.view("changes")
    page.set("#right", "3")
    assert page.texts("#sheet tbody th") == ["edited", "edited", "deleted", "inserted"]


def test_says_more_is_about_the_sentence_that_it_stands_over(page, cli, jsonl, tmp_path):
    short, long = "The dog barked.", "The big brown dog barked loudly at the postman all morning."
    corpus = jsonl(
        {"doc": "a", "text": f"It was Monday. {short}"},
        {"doc": "b", "text": f"It was Monday. {long}"},
    )
    cli("align", corpus, "-o", tmp_path / "run", "--relations")
    page.open(write_report(Run(tmp_path / "run")))
    for column, partner, note in (0, long, "says more"), (1, short, "says less"):
        page.click(cell(1, column))
        assert page.texts("#details .pair .text") == [partner] and note in page.text(".facts")


def test_a_gap_points_to_a_partner_in_another_row(page, report):
    texts = {"x": ["One.", "Two.", "Three."], "y": ["One and two."]}
    page.open(report(result("g", texts, [[0, 0], [1, -1], [2, -1]], [(0, 3, 0.9), (1, 3, 0.8)])))
    assert page.texts("td.gap span") == ["↑ row 0", "Ø"]
    page.click(cell(1, 1))
    assert page.texts(SELECTED) == texts["y"]


def test_the_address_keeps_the_plot(page, report):
    page.open(report(grid("g", 3, 200)))
    page.view("plot")
    page.set("#across", "d002")
    page.click("#zoom-in")
    page.settle()
    summary = page.text("#plot-summary")
    page.reload()
    assert page.texts("#across :checked") == ["d002"]
    assert page.text("#plot-summary") == summary and "at 2×" in summary


def test_the_address_keeps_the_row_being_read_and_the_page_of_documents(page, report):
    page.open(report(grid("g", 10, 200)))
    page.click("#columns button:last-child")
    page.set("#row", "120")
    until(lambda: "top=120" in page.script("return location.hash"))
    page.reload()
    assert page.point(cell(120, 8)) and page.text("#columns span").startswith("9–10")
    page.view("pairs")
    page.each("#sheet-scroller", "node.scrollTop = 1200")
    address = until(lambda: "top=" in (text := page.script("return location.hash")) and text)
    page.reload()
    page.settle()
    assert page.script("return location.hash") == address
    assert page.each("#sheet-scroller", "node.scrollTop > 1000") == [True]


def test_an_unknown_group_in_the_address_selects_nothing(page, report):
    page.open(f"{report(STORY).as_uri()}#group=gone&doc=x&sentence=0")
    assert "no group “gone”" in page.text("#unknown-group") and not page.texts(SELECTED)


def test_the_plot_follows_the_selection(page, report):
    page.open(f"{report(grid('g', 3, 200)).as_uri()}#view=plot&zoom=8_0_0")
    page.view("table")
    page.set("#row", "150")
    page.click(cell(150, 2))
    page.each('[value="plot"]', "node.click()")
    assert page.texts("#picture :checked") == ["d002", "d000"]
    assert "zoom=8_0.69_0.69" in page.script("return location.hash")


def test_long_names_with_a_common_start_are_told_apart(page, report):
    names = [f"minutes of the annual meeting of the harbour board, draft {k}" for k in "AB"]
    page.open(report(result("g", {name: ["Yes."] for name in names}, [[0, 0]])))
    short = ["minut…raft A", "minut…raft B"]
    assert visible(page, "#table thead bdi, #table .owner")[-2:] == short
    assert page.texts("#down option") == page.texts("#left option") == short


def test_coverage_is_marked_and_filtered(page, cli, jsonl, tmp_path):
    corpus = jsonl(*({"doc": name, "sentences": texts} for name, texts in NEWS.items()))
    cli("align", corpus, "-o", tmp_path / "run", "--coverage")
    page.open(write_report(Run(tmp_path / "run")))
    assert "juggler entertained" in page.texts("#table mark.missing")
    assert len(page.texts("td.gap .text")) >= 4  # Partners that stand in another row.
    page.set("#once", "what only one document tells")
    page.reload()
    shown = page.texts("td:not(.gap) .text")
    assert SUMMARY[2] in shown and ARTICLE[-1] in shown and SUMMARY[3] not in shown
    page.set("#once", "all of summary")
    assert page.texts('td[data-column="1"] > .text') == SUMMARY
