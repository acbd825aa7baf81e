"""Marking pairs, and keeping the marks in the browser and in a file."""

import json

from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.bidi import until
from tests.report.browser import CURRENT, SELECTED, cell
from tests.report.runs import STORY, grid, parsed, result

TEXTS = {document.name: document.sentences for document in STORY.documents}


def side(doc, index, part=None):
    text = TEXTS[doc][index]
    span = {"start": text.index(part), "end": text.index(part) + len(part)} if part else {}
    return {"doc": doc, "sentence": index, **span, "text": text}


def mark(a, b, verdict, group="story"):
    return {"group": group, "a": a, "b": b, "verdict": verdict}


ACCEPTED = mark(side("x", 0), side("y", 0), "accept")
REJECTED = mark(side("x", 0), side("z", 0), "reject")
FRAGMENT = mark(side("x", 0, "quick hare"), side("y", 0, "fast rabbit"), "reject")
ADDED = mark(side("x", 1), side("y", 1), "accept")


def saved(page):
    return parsed(page.download("#save"))


def test_the_whole_loop_by_pointer(page, report, corrections_file):
    page.open(report(STORY))
    page.click(cell(0, 0))
    page.click("#details li:first-child div button.accept")
    page.click("#details li:first-child .fragment button.reject")
    page.click("#details li:last-child div button.reject")
    assert not page.texts("td mark") and len(page.texts("td.partner")) == 1
    page.click(cell(1, 0))
    page.click("#add")
    page.click(cell(2, 1))
    assert page.texts("#details .score") == ["✓ added"]
    page.reload()
    expected = [ACCEPTED, REJECTED, FRAGMENT, ADDED]
    assert saved(page) == expected
    page.clear_marks()
    assert page.text("#marks-count") == "0 marks" and not page.texts("#details .score")
    page.click("#undo")
    assert page.text("#marks-count") == "4 marks"
    page.clear_marks()
    page.reload()
    page.load(corrections_file(*expected))
    assert page.text("#said") == "Loaded 4 marks." and saved(page) == expected


def test_the_whole_loop_by_keys(page, report):
    page.open(report(STORY))
    page.press("ENTER", "a", "r", "r", "DOWN", "l", "ENTER")
    assert page.text("#said") == "Choose a sentence of another document."
    page.press("DOWN", "RIGHT", "ENTER")
    assert saved(page) == [ACCEPTED, REJECTED, FRAGMENT, ADDED]
    page.press("u", "CONTROL+z")
    assert page.texts(SELECTED) == TEXTS["x"][:1] and "z," in page.text("#details .current")
    page.press("k", "x")
    assert saved(page) == [ACCEPTED]


def test_a_fragment_without_a_link_is_shown_and_marked(page, report):
    bare = result("story", TEXTS, [[0, 0, 0], [1, 1, 1]], [], [(0, "quick hare", 2, "fast rabbit")])
    page.open(report(bare))
    assert page.texts("td mark") == ["quick hare", "fast rabbit"]
    page.press("ENTER")
    assert page.text("#details li .advice") == "No link to y, sentence 0"
    page.press("r")
    page.reload()
    assert saved(page) == [FRAGMENT] and page.texts("#details .reject small") == [
        "noun phrase, 0.75"
    ]


def test_a_list_is_checked_least_sure_first(page, report):
    page.open(report(grid("first", 2, 100), STORY))
    page.view("pairs")
    page.set("#sort", "least-sure")
    page.each("#sort", "node.focus()")
    page.press("ESCAPE", "r" * 49, "a", "r", "a", "u")
    assert page.text("#sheet-summary") == "103 links · 1 accepted · 50 rejected"
    assert page.is_in_sight(f"{CURRENT} td") and page.text(f"{CURRENT} th") == "0.51"
    page.reload()
    assert page.text(f"{CURRENT} th") == "0.51"
    assert len(parsed(page.download("#jsonl"))) == 53
    page.set("#mark", "rejected")
    assert [record["verdict"] for record in parsed(page.download("#jsonl"))] == ["reject"] * 50
    page.set("#kind", "fragments")
    assert page.text("#sheet-summary") == "50 fragments · 0 accepted · 50 rejected"


def test_segments_are_marked_and_found_again(page, ferry_run, tmp_path, corrections_file):
    page.open(write_report(Run(ferry_run), tmp_path / "page.html"))
    page.set("#right", "german")
    page.click("#sheet tr:nth-child(3) button.reject")
    page.press("j", "a")
    marks = saved(page)
    segments = [
        {k: record[k] for k in ("group", "a", "b")}
        for record in records(ferry_run / "segments.jsonl")
    ]
    assert [record["verdict"] for record in marks] == ["reject", "accept"]
    assert all({k: record[k] for k in ("group", "a", "b")} in segments for record in marks)
    assert marks[0]["b"]["sentences"] == [2, 3]
    page.clear_marks()
    page.load(corrections_file(marks[0] | {"b": marks[0]["b"] | {"sentences": [7, 8]}}))
    assert page.texts("tr.reject .index") == ["2", "2–3"]


def test_a_file_is_read_as_people_save_it(desktop, report, tmp_path):
    strays = [
        mark(side("x", 0), side("y", 0), "accept", group="elsewhere"),
        mark(side("x", 1) | {"text": "Gone."}, side("y", 0), "reject") | {"note": "mine"},
    ]
    moved = side("y", 0) | {"sentence": 9, "text": " A  fast\nrabbit dozed."}
    corrections = [
        ACCEPTED | {"verdict": "reject"},
        mark(moved, side("x", 0), " Accept"),
        FRAGMENT | {"a": FRAGMENT["a"] | {"text": "quick hare", "sentence": 1}},
        *strays,
    ]
    path = tmp_path / "typed.jsonl"
    path.write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, corrections))).encode())
    desktop.open(report(STORY))
    desktop.load(path)
    reasons = [text.rpartition(": ")[2] for text in desktop.texts("#misfits li")]
    assert reasons == ["its group is not on this page", "its text is not in the document"]
    desktop.reload()
    assert saved(desktop) == [strays[0], ACCEPTED, FRAGMENT, strays[1] | {"stale": True}]
    for line, cause in [
        (b"{", "line 3: it is not JSON"),
        (json.dumps(ADDED | {"verdict": "maybe"}).encode(), 'line 3: "verdict" must be'),
        (json.dumps(ADDED | {"b": {"doc": "y", "text": ""}}).encode(), 'line 3: "b" needs a "sent'),
        (b"\xff", "not UTF-8"),
    ]:
        path.write_bytes(json.dumps(ADDED).encode() + b"\n\n" + line)
        desktop.load(path)
        assert cause in desktop.text("#load-error") and desktop.text("#marks-count") == "4 marks"


def test_of_equal_sentences_the_nearest_is_taken(desktop, report):
    group = result(
        "g",
        {"x": ["Yes.", "No.", "No.", "No.", "Yes."], "y": ["Ja."]},
        [[0, 0]] + [[k, -1] for k in range(1, 5)],
    )
    a, b = {"doc": "x", "sentence": 3, "text": "Yes."}, {"doc": "y", "sentence": 0, "text": "Ja."}
    desktop.open(report(group, corrections=[mark(a, b, "accept", "g")]))
    assert saved(desktop)[0]["a"]["sentence"] == 4


def test_a_page_starts_with_corrections_which_can_be_changed(desktop, report):
    desktop.open(report(STORY, corrections=[ADDED, REJECTED], input="one"))
    desktop.press("ENTER")
    assert desktop.texts("#details .score") == ["0.90", "✗ 0.50"]
    desktop.press("a", "DOWN", "x")
    desktop.reload()
    assert saved(desktop) == [ACCEPTED, REJECTED, ADDED | {"verdict": None, "removed": True}]
    edited = [ACCEPTED | {"verdict": "reject"}]
    desktop.open(report(STORY, corrections=edited, input="one"))
    assert saved(desktop) == edited


def test_marks_of_an_earlier_input_are_offered(desktop, report):
    desktop.open(report(STORY, input="one"))
    desktop.press("ENTER", "a")
    desktop.open(report(grid("new", 2, 2), STORY, input="two"))
    desktop.reload()
    assert desktop.text("#marks-count") == "0 marks" and "1 mark from" in desktop.text("#earlier")
    desktop.click("#earlier-take")
    desktop.reload()
    assert saved(desktop) == [ACCEPTED] and not desktop.text("#earlier")


def test_two_tabs_share_their_marks(desktop, report):
    path = report(STORY)
    desktop.open(path)
    desktop.press("ENTER", "a")
    with desktop.other_tab() as other:
        other.open(path)
        until(lambda: other.text("#marks-count") == "1 mark")
        other.press("ENTER", "x", "jj", "r")
        until(lambda: desktop.texts("#details .score") == ["0.90", "✗ 0.50"])
    desktop.reload()
    assert saved(desktop) == [REJECTED]


def test_full_storage_is_said_and_leaving_is_questioned(desktop, report):
    asks = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    desktop.open(report(STORY))
    desktop.script(
        """for (let size = 2 ** 23; size >= 1; size /= 2) {
          try { localStorage.setItem(size, "x".repeat(size)); } catch {}
        }"""
    )
    assert not desktop.script(asks)
    desktop.press("ENTER", "a")
    assert "Save them" in desktop.text("#unstored") and desktop.script(asks)
    assert saved(desktop) == [ACCEPTED] and not desktop.script(asks)


def test_the_page_works_where_storage_is_refused(desktop, report):
    refuse = "() => Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})"
    with desktop.other_tab() as tab:
        tab.session.send(
            "script.addPreloadScript", functionDeclaration=refuse, contexts=[tab.context]
        )
        tab.open(report(STORY))
        tab.press("ENTER", "a")
        assert tab.text("#unstored") and saved(tab) == [ACCEPTED]
