"""Finding one's way in the page: its address, the search, scrolling, printing and the plot."""

from tests.report.bidi import until
from tests.report.browser import CURRENT, SELECTED, cell
from tests.report.runs import STORY, grid, result

ROW_NUMBERS = "#table tbody th"


def test_the_place_survives_a_reload_back_and_another_tab(page, report):
    page.open(report(grid("first", 2, 2), STORY))
    page.click("#group-on")
    page.click(cell(0, 1))
    page.press("/", "rabbit")

    def place(tab):
        return tab.texts(SELECTED), tab.texts(ROW_NUMBERS), tab.script("return document.title")

    expected = ["A fast rabbit dozed."], ["0"], "y, sentence 0 · “rabbit” · story · paraext report"
    page.reload()
    assert place(page) == expected
    with page.other_tab() as other:
        other.open(page.script("return location.href"))
        assert place(other) == expected
    page.click("#group-back")
    assert place(page) != expected
    page.back()
    until(lambda: place(page) == expected)


def test_an_address_that_names_nothing_opens_the_start(desktop, report):
    fields = "view=constructor&group=%&doc=x&sentence=length&pair=0.length&order=__proto__&kind=x"
    for address in fields, fields.replace("constructor", "pairs"):
        desktop.open(f"{report(STORY).as_uri()}#{address}")
        assert "The end." in desktop.text("main") and not desktop.texts(SELECTED)


def test_tab_and_enter_follow_the_first_link(page, report):
    page.open(report(STORY))
    page.click(cell(0, 0))
    page.press("TAB", "ENTER")
    assert page.texts(SELECTED) == ["A fast rabbit dozed."] and page.has_focus(cell(0, 1))


def test_search_finds_words_apart_counts_and_keeps_the_place(page, report):
    page.open(report(grid("g", 2, 300, " then the tide turned")))
    page.set("#row", "200")
    page.press("/", "tide 1:7")
    assert page.text("#matches") == "11 sentences" and page.texts(ROW_NUMBERS)[:2] == ["7", "70"]
    page.press("ESCAPE")
    assert page.is_in_sight(cell(200, 0))
    page.press("/", "turned 1:7", *["ENTER"] * 3)
    assert page.text("#matches") == "3 of 11"
    page.press(*["BACKSPACE"] * 10)
    assert page.is_in_sight(cell(71, 1)) and "69" in page.texts(ROW_NUMBERS)
    page.press('"tide 1:7"')
    assert page.text("#matches") == "0 sentences"


def test_matches_in_hidden_columns_and_cut_text_are_shown(page, report):
    texts = {f"d{k:02}": ["Hay.", "Hay."] for k in range(12)}
    texts["d00"][0], texts["d11"][1] = "Hay " * 400 + "needle.", "A needle."
    page.open(report(result("g", texts, [[0] * 12, [1] * 12])))
    page.press("/", "needle")
    assert page.texts("td .found") == ["needle"] and len(page.texts("td .text")[0]) < 1100
    page.click(".elsewhere")
    assert page.texts(SELECTED) == ["A needle."] and page.text("#matches") == "2 of 2"


def test_a_link_stays_at_its_displayed_score(page, report):
    links = [(0, 1, 0.7951), (0, 2, 0.565), (0, 3, 0.2)]
    page.open(report(result("g", {name: ["A."] for name in "wxyz"}, [[0] * 4], links)))
    page.click(cell(0, 0))
    shown = page.texts("#details .score")
    for count, score in enumerate(shown, 1):
        page.set("#score", score)
        assert page.texts("#details .score") == shown[:count]
    assert len(shown) == 3


def test_scrolling_and_printing_reach_every_row(page, report):
    page.open(report(grid("g", 2, 320)))
    for top, row in (10**6, "319"), (0, "0"):

        def reached(top=top, row=row):
            page.each("#scroller", f"node.scrollTop = {top}")
            page.settle()
            return row in page.texts(ROW_NUMBERS)

        until(reached)
        assert len(page.texts(ROW_NUMBERS)) <= 150
    page.script(
        """addEventListener("beforeprint", () => {
          window.printed = document.querySelectorAll("#table tbody tr").length;
        })"""
    )
    page.send("browsingContext.print", pageRanges=["8"])  # It fails if there are fewer pages.
    assert page.script("return printed") == 320


def test_a_followed_link_is_not_covered(page, report):
    page.open(report(grid("g", 8, 60, " and more words" * 8)))
    page.click(cell(0, 0))
    page.press("PAGE_DOWN", "END", "TAB", "ENTER")
    assert page.has_focus(cell(50, 0)) and page.is_in_sight(cell(50, 0))
    page.click("#details li:last-child .place")
    assert page.has_focus(cell(50, 7)) and page.is_in_sight(cell(50, 7))
    page.press("PAGE_UP", "HOME")
    assert page.is_in_sight(cell(0, 0))


def test_the_plot_zooms_moves_and_selects(page, report):
    page.open(report(grid("g", 2, 1601)))
    page.view("plot")
    assert page.text("#plot-summary") == "1,601 links"
    page.click("#zoom-in")
    page.each("#plot", "node.focus()")
    page.press(*"+++++")
    until(lambda: page.text("#plot-summary") == "25 links at 64×")
    page.each("#plot", "node.scrollIntoView()")
    (box,) = page.each("#plot", "node.getBoundingClientRect()")
    x, y = round(box["x"] + box["width"] / 2 + 18), round(box["y"] + box["height"] / 2 + 6)
    page.drag((x, y), (x - 40, y), (x - 120, y))
    until(lambda: not page.text("#plot-summary").startswith("25"))
    page.drag((x - 120, y), (x - 40, y), (x, y))
    page.tap((x, y))
    page.view("table")
    assert page.texts(SELECTED) == ["g 0:800."]


def test_a_listed_pair_opens_in_the_table_and_back_returns(page, report):
    page.open(report(grid("first", 2, 80), STORY))
    page.view("pairs")
    page.press("END", "c")
    assert page.texts(f"{CURRENT} .neighbour") == ["A fast rabbit dozed.", "הארנב ישן."]
    page.press("ENTER")
    assert page.texts(SELECTED) == ["The end."]
    page.back()
    until(lambda: page.text("#sheet"))
    assert "It was over." in page.text(CURRENT)
