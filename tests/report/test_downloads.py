"""The list's filters, what can be taken out of the page, and that text stays text on the way."""

import csv
import io
import json

from paraext.files.tables import guard_cell
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.browser import SELECTED, cell
from tests.report.runs import AWKWARD, STORY, parsed, result
from tests.test_conflicts import NEWS

VALUES = [
    *("+1", " -x", "@a", "＝1", "'=1", "007", "Mar-1", "7 dwarfs", "TRUE", "3 pm", "1e5", "٣"),
    *("May", "1/2", "\tx", 'say "a", b; c', "Été 1", "it's", "½"),
]


def sheet(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def unordered(pairs):
    return sorted(json.dumps(record, sort_keys=True) for record in pairs)


def test_downloads_are_the_runs_records(desktop, example_run, ferry_run, tmp_path):
    for run, kind in (example_run, "links"), (example_run, "fragments"), (ferry_run, "segments"):
        desktop.open(write_report(Run(run), tmp_path / "page.html"))
        desktop.view("pairs")
        desktop.set("#kind", kind)
        downloaded = json.loads(json.dumps(parsed(desktop.download("#jsonl"))), parse_int=float)
        expected = [record | {"verdict": None} for record in records(run / f"{kind}.jsonl")]
        for record in expected:
            record.pop("word_links", None)
            record.pop("reviewed", None)
        assert unordered(downloaded) == unordered(json.loads(json.dumps(expected), parse_int=float))
        rows = sheet(desktop.download("#csv"))
        assert [float(row["score"]) for row in rows] == [record["score"] for record in downloaded]
    assert list(rows[0])[:5] == ["group", "doc_a", "first_a", "last_a", "text_a"]


def test_the_list_is_filtered_and_sorted(page, example_run, tmp_path):
    page.open(write_report(Run(example_run), tmp_path / "page.html"))
    page.view("pairs")
    chosen = {"relation": "equivalent", "score-to": "0.9", "wording-from": "0.6", "search": "the"}
    for name, value in (chosen | {"sort": "most-reworded"}).items():
        page.set(f"#{name}", value)
    page.reload()
    expected = [
        link["wording"]
        for link in records(example_run / "links.jsonl")
        if link["relation"] == "equivalent" and link["score"] < 0.905 and link["wording"] >= 0.595
        if "the" in (link["a"]["text"] + link["b"]["text"]).lower()
    ]
    wordings = [float(row["wording"]) for row in sheet(page.download("#csv"))]
    assert wordings == sorted(expected, reverse=True) != []


def test_a_phone_folds_the_filters_away(desktop, example_run, tmp_path):
    desktop.resize("phone")
    desktop.open(write_report(Run(example_run), tmp_path / "page.html"))
    desktop.view("pairs")
    assert desktop.each("#sheet tbody tr", "node.getBoundingClientRect().bottom <= innerHeight")[0]
    assert not desktop.each("#sort", "node.checkVisibility()")[0]
    desktop.click("#filters-summary")
    desktop.set("#sort", "surest")
    desktop.set("#score-to", "0.9")
    assert desktop.each("#sort", "node.checkVisibility()")[0]
    assert desktop.text("#filters-summary") == "Filters: links, surest first, score to 0.9"
    desktop.click("#filters-summary")
    desktop.resize("desktop")
    desktop.settle()
    assert desktop.each("#sort", "node.checkVisibility()")[0] and not desktop.text(
        "#filters-summary"
    )


def test_the_table_gives_its_links_with_their_marks(page, report):
    page.open(report(STORY))
    page.press("ENTER", "r", "j", "a")
    rows = sheet(page.download("#csv"))
    assert [(row["score"], row["verdict"]) for row in rows] == [("0.5", "accept"), ("0.7", "")]
    assert page.text("#said") == "Downloaded 2 links, leaving out 1 rejected pair."


def test_text_stays_text_in_the_page_and_its_address(page, report):
    texts = {text: [text] for text in AWKWARD}
    links = [(0, k, 0.5) for k in range(1, len(texts))]
    fragments = [(0, AWKWARD[0], k, AWKWARD[k]) for _, k, _ in links]
    groups = [result(name, texts, [[0] * len(texts)], links, fragments) for name in AWKWARD]
    skipped = [{"group": text, "doc": text, "reason": text} for text in AWKWARD]
    side = {"doc": AWKWARD[0], "sentence": 0, "text": AWKWARD[0]}
    stray = {"group": AWKWARD[0], "a": side, "b": side, "verdict": "reject"}
    page.open(report(*groups, skipped=skipped, corrections=[stray]))
    page.click(cell(0, 0))
    for selector in "#group option", "#down option", "thead bdi", "td .text", "#details .text":
        assert [text for text in page.texts(selector) if text != "row"] == AWKWARD
    assert page.texts("#problems li") == [f"{text} / {text} skipped: {text}" for text in AWKWARD]
    assert page.texts("#misfits bdi") == [AWKWARD[0]] * 5
    for k in 0, 3, 5, 7:
        page.each("#group", f"(node.selectedIndex = {k}, node.onchange())")
        page.each(cell(0, k), "node.click()")
        page.set("#search", AWKWARD[k].split()[0])
        page.reload()
        assert page.texts("#group :checked") == page.texts(SELECTED) == [AWKWARD[k]]
        assert page.texts("td .found") and not set('<>" ') & set(
            page.script("return location.hash")
        )
        page.set("#search", "")
    page.view("pairs")
    assert set(page.texts("#sheet .text")) == set(AWKWARD) and not page.texts("img")


def test_text_stays_text_in_every_download(desktop, report):
    texts = AWKWARD + VALUES
    size = len(texts)
    links = [(k, size + k, 0.5) for k in range(size)]
    desktop.open(
        report(result("=g", {"-x": texts, "007": texts}, [[k, k] for k in range(size)], links))
    )
    desktop.view("pairs")
    desktop.press("a" * size)
    for button in "#jsonl", "#save":
        assert [record["b"]["text"] for record in parsed(desktop.download(button))] == texts
    rows = sheet(desktop.download("#csv"))
    unwrapped = [text.replace("\r\n", " ").replace("\n", " ") for text in texts]
    assert [row["text_a"] for row in rows] == list(map(guard_cell, unwrapped))
    assert [rows[0][key] for key in ("group", "doc_a", "doc_b")] == ["'=g", "'-x", "'007"]


def test_conflicts_are_marked_named_and_filtered(page, cli, jsonl, tmp_path):
    emoji = {"late": [f"🔥 {text}" for text in NEWS["late"]]}
    corpus = jsonl(*({"doc": name, "sentences": texts} for name, texts in (NEWS | emoji).items()))
    cli("align", corpus, "-o", tmp_path / "run", "--relations", "--segments")
    page.open(write_report(Run(tmp_path / "run"), tmp_path / "page.html"))
    marked = ["Twelve", "15", "safe", "not safe"]
    assert page.texts("#table mark.conflict") == marked
    page.view("segments")
    assert page.texts("#sheet mark.conflict") == marked
    page.view("pairs")
    page.set("#conflict", "any")
    assert page.texts("#sheet mark.conflict") == marked
    assert [text.strip() for text in page.texts("#sheet .conflicts")] == [
        "conflict: number",
        "conflict: negation",
    ]
    page.set("#conflict", "number")
    assert [row["conflicts"] for row in sheet(page.download("#csv"))] == ["number: Twelve / 15"]
