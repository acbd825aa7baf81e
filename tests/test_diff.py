"""Changes between versions. The texts are model-written."""

import json
import random
from dataclasses import asdict

import pytest

import paraext
from paraext.revisions.matching import Match, _best_first
from tests.conftest import EXAMPLES
from tests.edits import edited, rightly_named
from tests.test_segments import TEXTS

OLD = TEXTS["english"]
NEW = "The ship turned north. A new first line. " + (
    OLD.replace("calm, and the", "calm. The")
    .replace("thick", "heavy")
    .replace("The ship turned north. ", "")
    .replace("down. Nobody", "down, and nobody")
    .replace(" The cook never sailed again.", "")
)


def changed(old, new):
    return [
        (change.kind, change.old, change.new)
        for change in paraext.diff(old, new)
        if change.kind != "kept"
    ]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "old.txt").write_text(OLD)
    (tmp_path / "draft").write_text(NEW.replace("heavy", "he\x1b[2Javy"))
    return tmp_path / "old.txt", tmp_path / "draft"


def test_each_kind_and_each_sentence_once():
    assert changed(OLD, NEW) == [
        ("moved", [9], [0]),
        ("inserted", [], [1]),
        ("split", [2], [4, 5]),
        ("edited", [3], [6]),
        ("merged", [4, 5], [7]),
        ("deleted", [11], []),
    ]
    changes = paraext.diff(OLD, NEW)
    assert sorted(k for change in changes for k in change.old) == list(range(12))
    assert [k for change in changes for k in change.new] == list(range(12))


def test_seeded_edits_get_their_kinds():
    wolf, hare = (
        [s for d in g.documents for s in d.sentences] for g in paraext.read_corpus(EXAMPLES)
    )
    counts = [rightly_named(hare, *edited(random.Random(k), hare, wolf[:])) for k in range(20)]
    right, total = map(sum, zip(*counts, strict=True))
    assert total > 200 and right / total >= 0.95


def test_wrapping_repeats_and_empty_texts():
    assert not changed(OLD, OLD.replace(" the ", "\r\nthe  "))
    assert changed(["Yes."] * 300, ["Yes."] * 301) == [("inserted", [], [300])]
    assert changed("", "One. Two.") == [("inserted", [], [0]), ("inserted", [], [1])]
    assert paraext.diff("", "") == []
    assert not changed("安娜去了柏林。", "安娜去了柏\n林。")
    assert not changed(["He came on 3.", "May to us."], ["He came on 3. May to us."])
    assert changed("It is late. We go.", "It is late! We go.") == [("edited", [0], [0])]


def test_a_moved_sentence_may_be_edited_and_a_replaced_one_is_not():
    last = "Captain Holm had crossed the Baltic more than 300 times. "
    assert changed(OLD, OLD.replace(last, "") + last.replace("300", "400")) == [
        ("moved", [1], [11])
    ]
    assert [change[0] for change in changed(OLD, OLD.replace(last, "Gulls cried. "))] == [
        "deleted",
        "inserted",
    ]


def test_the_command_marks_words_or_prints_records(cli, files):
    lines = cli("diff", *files).out.splitlines()
    assert "edited   3 → 6: At noon a [-thick-]{+he\ufffd[2Javy+} fog came up." in lines
    assert lines[-1] == "6 kept, 1 edited, 1 split, 1 merged, 1 moved, 1 deleted, 1 inserted"
    found = list(map(json.loads, cli("diff", *files, "--json").out.splitlines()))
    assert found == list(map(asdict, paraext.diff(OLD, files[1].read_text())))
    assert cli("diff", files[0], files[0]).out == "no change\n"


def test_a_corpus_is_no_version_and_no_input_is_overwritten(cli, files):
    assert "second document" in cli("diff", EXAMPLES, files[0], status=2).err
    assert "own input" in cli("diff", *files, "--report", files[0], status=2).err


def test_equally_good_matches_are_ranked_whatever_their_order():
    split, whole = (Match(range(1), range(size), 0.8) for size in (2, 1))
    assert min(split, whole, key=_best_first) == min(whole, split, key=_best_first)
