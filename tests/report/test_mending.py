"""Mending the boundaries of segments on the page."""

import random

import pytest

from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.browser import CURRENT
from tests.report.runs import parsed
from tests.test_segments import FERRY, NO_MODEL

FILES = FERRY / "english.txt", FERRY / "german.txt"


@pytest.fixture
def opened(page, cli, tmp_path):
    cli("align", *FILES, "-o", tmp_path / "run", *NO_MODEL)
    page.open(write_report(Run(tmp_path / "run")))
    return page


def rows(page):
    """Each row as "left/right", with a "!" if it is rejected."""
    cells = "[...node.cells].slice(1, 3).map((cell) => cell.querySelector('.index')?.textContent)"
    return page.each("#sheet tbody tr", f"{cells}.join('/') + (node.matches('.reject') ? '!' : '')")


def indices(segments):
    return sorted((record["a"]["sentences"], record["b"]["sentences"]) for record in segments)


def check_that_all_agree(page, cli, folder):
    """The screen, its download, an export and a rerun have the accepted segments."""
    saved = folder / "saved.jsonl"
    saved.write_bytes(page.download("#save"))
    shown = indices(parsed(page.download("#jsonl")))
    names = ["/".join("–".join(map(str, sorted({s[0], s[-1]}))) for s in pair) for pair in shown]
    assert names == [row for row in rows(page) if row == row.strip("/!")]
    options = "--segments", "--format", "jsonl", "--corrections", saved
    assert indices(parsed(cli("export", folder / "run", *options).out)) == shown
    printed = cli("align", *FILES, "-o", folder / "again", *NO_MODEL, "--corrections", saved)
    accepted = indices(record for record in records(saved) if record["verdict"] == "accept")
    assert all(pair in indices(records(folder / "again/segments.jsonl")) for pair in accepted)
    assert "contradicts" not in printed.err and not page.text("#contradictions")


@pytest.mark.parametrize("by_key", [True, False])
def test_sentences_are_moved_merged_split_and_paired(opened, cli, tmp_path, by_key):
    def mend(row, *keys):
        opened.click(f"#sheet tbody tr:nth-child({row + 1}) th")
        for key in keys:
            opened.press(key) if by_key else opened.click(f'[data-key="{key}"]')
        return rows(opened)[:5]

    assert rows(opened)[:5] == ["0/0", "1/1", "2/2–3", "3/4", "4–5/5"]
    assert mend(2, "3") == ["0/0", "1/1–2", "2/3", "3/4", "4–5/5"]
    assert mend(4, "1") == ["0/0", "1/1–2", "2/3", "3–4/4", "5/5"]
    assert mend(1, "4") == ["0/0", "1/1", "2/2–3", "3–4/4", "5/5"]
    assert mend(3, "2") == ["0/0", "1/1", "2/2–3", "3/4", "4–5/5"]
    assert mend(0, "m")[:2] == ["0–1/0–1", "2/2–3"]
    assert mend(1, "d")[:3] == ["0–1/0–1", "2/2", "/3"]
    assert mend(4, "d")[2:] == ["/3", "3/4", "4/5"]
    mend(2, "p")
    assert opened.texts("tr.linking .index") == ["3"]
    assert "5/3" in [*mend(5, "p"), *rows(opened)]
    check_that_all_agree(opened, cli, tmp_path)
    opened.press("u")
    assert "/3" in rows(opened) and "5/" in rows(opened)


@pytest.mark.parametrize("seed", range(3))
def test_any_steps_leave_every_output_in_agreement(opened, cli, tmp_path, seed):
    opened.click("#sheet tbody th")
    opened.press("a", *random.Random(seed).choices("1234mdpjjjk", k=60))
    check_that_all_agree(opened, cli, tmp_path)


def test_a_rejected_pair_takes_the_segment_that_holds_it(opened, corrections_file):
    sides = {"a": {"doc": "english", "sentences": [2]}, "b": {"doc": "german", "sentences": [2]}}
    opened.load(corrections_file(sides | {"verdict": "reject"}))
    assert rows(opened)[2] == "2/2–3!"


def test_marks_that_contradict_each_other_are_pointed_out(opened, corrections_file):
    def mark(a, b, verdict):
        sides = {"a": {"doc": "english", **a}, "b": {"doc": "german", **b}}
        return sides | {"verdict": verdict}

    one, two = {"sentences": [1]}, {"sentences": [0, 1]}
    link = mark({"sentence": 0}, {"sentence": 0}, "reject")
    opened.load(corrections_file(mark(two, two, "accept"), mark(one, one, "accept"), link))
    assert opened.text("#contradictions").startswith("2 contradictions")
    opened.click("#contradictions summary")
    opened.click("#contradictions .remove")
    assert not opened.text("#contradictions") and opened.text("#marks-count") == "2 marks"


def test_the_least_sure_come_with_neighbours_and_the_place_is_kept(opened):
    opened.click("#sides-order")
    opened.press("j")
    current = opened.texts(f"{CURRENT} .index")
    assert len(opened.texts(f"{CURRENT} .neighbour")) >= 2
    opened.click("#sides-order")
    assert opened.texts(f"{CURRENT} .index") == current and not opened.texts(".neighbour")
