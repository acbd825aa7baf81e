"""No verdict is lost between a page, its file and a run, and none shows on another's page."""

from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.report.runs import STORY, grid, parsed, write_run
from tests.report.test_marks import ACCEPTED, ADDED, REJECTED, mark, saved, side


def removal(record):
    return record | {"verdict": None, "removed": True}


def test_changes_since_the_last_save_are_taken_over(page, report):
    page.open(report(STORY, input="one"))
    page.press("ENTER", "a", "j", "r")
    in_file = saved(page)
    page.press("k", "x", "kk", "r")
    page.open(report(STORY, input="two", corrections=in_file))
    assert "2 marks from" in page.text("#earlier")
    page.click("#earlier-take")
    assert saved(page) == [ACCEPTED | {"verdict": "reject"}, removal(REJECTED)]


def test_a_saved_mark_gives_way_to_the_file(page, report):
    page.open(report(STORY, input="one"))
    page.press("ENTER", "r")
    saved(page)
    page.open(report(STORY, input="two", corrections=[ACCEPTED]))
    assert not page.text("#earlier") and saved(page) == [ACCEPTED]


def test_a_mark_survives_an_edit_and_one_that_fits_nowhere_is_removed(
    page, report, corrections_file
):
    edited = ACCEPTED | {"b": ACCEPTED["b"] | {"text": "A fast rabbit dozed off."}}
    gone = mark(side("x", 1) | {"text": "Quite another."}, side("y", 1), "accept")
    page.open(report(STORY))
    page.load(corrections_file(edited, gone))
    page.click("#misfits summary")
    page.click("#misfits .remove")
    assert not page.text("#misfits") and saved(page) == [ACCEPTED]


def test_a_mark_that_is_taken_off_leaves_the_run_too(page, cli, jsonl, corrections_file, tmp_path):
    corpus = jsonl(*({"doc": name, "text": "The ship sank. All were saved."} for name in "ab"))
    run, sides = tmp_path / "run", {name: {"doc": name, "sentence": 0} for name in "ab"}
    cli(
        "align", corpus, "-o", run, "--corrections", corrections_file(sides | {"verdict": "accept"})
    )
    cli("report", run)
    page.open(run / "report.html")
    page.press("ENTER", "x")
    path = corrections_file(*saved(page))
    page.script("localStorage.clear()")
    cli("report", run, "--corrections", path)
    page.reload()
    assert page.text("#marks-count") == "0 marks"
    cli("align", corpus, "-o", run, "--update", "--corrections", corrections_file(*saved(page)))
    assert "corrections" not in Run(run).manifest


def test_load_says_what_it_changed_and_refreshes_the_list(page, report, corrections_file):
    page.open(report(STORY))
    page.press("ENTER", "r")
    page.view("pairs")
    page.set("#mark", "accepted")
    page.load(corrections_file(ACCEPTED, ADDED))
    assert page.text("#said") == "Loaded 2 marks; 1 of yours changed."
    assert page.text("#overwritten li").endswith("was rejected, now accepted")
    assert len(page.texts("#sheet tbody tr")) == len(parsed(page.download("#jsonl"))) == 2
    page.click("#undo")
    assert not page.texts("#sheet tbody tr") and not page.text("#overwritten")


def test_clear_asks_first(page, report):
    page.open(report(STORY, corrections=[ACCEPTED]))
    page.click("#clear")
    assert page.text("#clearing-title") == "Remove 1 mark?"
    page.click("#clearing-no")
    assert page.text("#marks-count") == "1 mark"


def test_a_page_holds_the_text_of_its_own_groups_only(page, tmp_path):
    warning = {"group": "story", "reason": "A fast rabbit"}
    run = Run(write_run(tmp_path / "run", [grid("public", 2, 2), STORY], warnings=[warning]))
    path = tmp_path / "page.html"
    page.open(f"{write_report(run, path).as_uri()}#group=story")
    page.press("ENTER", "a")
    page.open(
        write_report(
            run, path, groups=["public"], corrections=[ACCEPTED, ADDED | {"group": "gone"}]
        )
    )
    assert "rabbit" not in path.read_text("utf-8") and "The end" not in path.read_text("utf-8")
    assert page.text("#marks-count") == "0 marks" and "2 marks of other" in page.text("#left-out")
