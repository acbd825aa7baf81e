"""A reviewer's verdicts in a new run, in exports, and as labels."""

import json

import numpy as np
import pytest

import paraext
from paraext.matching.verdicts import with_verdicts
from paraext.model.verdicts import PositionVerdicts
from tests.helpers import contents

A = [
    "A girl finds an old map in the attic.",
    "Her brother laughs at her.",
    "She quickly constructs a small wooden raft.",
    "A storm turns the boat over.",
    "A fisherman pulls her out of the sea.",
]
B = [
    "In the attic a girl discovers an old map.",
    "Nobody takes the child seriously.",
    "That night she builds a little wooden raft.",
    "The boat is turned over by a storm.",
    "A fisherman saves her from the sea.",
]
BITEXT = "--preset", "bitext", "--similarity", "lexical"


def side(doc, texts, at):
    if isinstance(at, int):
        return {"doc": doc, "sentence": at, "text": texts[at]}
    return {"doc": doc, "sentences": at, "text": " ".join(texts[k] for k in at)}


def correction(i, j, verdict):
    return {"group": "g", "a": side("a", A, i), "b": side("b", B, j), "verdict": verdict}


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def places(records):
    key = "sentence" if records and "sentence" in records[0]["a"] else "sentences"
    return [(record["a"][key], record["b"][key]) for record in records]


@pytest.fixture
def run(cli, jsonl, tmp_path):
    def run(name, *options, a=A, corrections=(), command="align", status=0):
        corpus = jsonl(*({"group": "g", "doc": k, "sentences": v} for k, v in (("a", a), ("b", B))))
        given = ["--corrections", jsonl(*corrections, name="marks.jsonl")] * bool(corrections)
        printed = cli(command, corpus, "-o", tmp_path / name, *given, *options, status=status)
        run.err = printed.err
        return tmp_path / name

    return run


@pytest.fixture
def exported(cli, jsonl):
    def export(folder, *options, corrections=()):
        given = ["--corrections", jsonl(*corrections, name="marks.jsonl")] * bool(corrections)
        return parsed(cli("export", folder, "--format", "jsonl", *given, *options).out)

    return export


@pytest.mark.parametrize("options", [(), ("--method", "msa"), ("--method", "cluster"), BITEXT])
def test_a_run_keeps_accepted_links_and_bars_rejected_ones(run, exported, options):
    assert (3, 3) in places(exported(run("plain", *options)))
    corrections = [correction(3, 3, "reject"), correction(1, 1, "accept")]
    links = exported(run("again", *options, corrections=corrections))
    assert (3, 3) not in places(links)
    assert links[places(links).index((1, 1))]["score"] == 1
    assert {(0, 0), (4, 4)} <= set(places(links))


def test_an_anchor_weakens_the_links_that_cross_it(cli, jsonl, exported, tmp_path):
    a = ["The red door opened.", "Rain fell.", "The red door opened wide.", "Nobody came."]
    b = ["The red door swung open.", "The house stayed empty."]
    corpus = jsonl({"doc": "a", "sentences": a}, {"doc": "b", "sentences": b})
    anchor = {"a": side("a", a, 1), "b": side("b", b, 1), "verdict": "accept"}
    scores = []
    for name, given in ("plain", []), ("again", ["--corrections", jsonl(anchor, name="m.jsonl")]):
        cli("align", corpus, "-o", tmp_path / name, "--min-score", 0.001, *given)
        links = exported(tmp_path / name)
        scores.append(dict(zip(places(links), (link["score"] for link in links), strict=True)))
    assert scores[1][0, 0] > 0.5
    assert scores[1].get((2, 0), 0) < scores[0][2, 0]


def test_segments_are_cut_anew_around_verdicts(run, exported):
    def segments(name, *corrections):
        return places(exported(run(name, *BITEXT, corrections=corrections), "--segments"))

    assert segments("plain") == [([k], [k]) for k in range(5)]
    joined = segments("joined", correction([1, 2], [2], "accept"))
    assert ([1, 2], [2]) in joined
    assert joined[-2:] == [([3], [3]), ([4], [4])]
    assert ([3], [3]) not in segments("barred", correction([3], [3], "reject"))
    assert any(2 in a and 1 in b for a, b in segments("linked", correction(2, 1, "accept")))
    crossed = segments("crossed", correction([0], [4], "accept"), correction([4], [0], "accept"))
    assert {((0,), (4,)), ((4,), (0,))} <= {tuple(map(tuple, place)) for place in crossed}


def test_an_export_applies_verdicts_as_they_are(run, exported):
    folder = run("run", command="extract")
    before, links, fragments = contents(folder), exported(folder), exported(folder, "--fragments")
    assert {2, 4} <= {fragment["a"]["sentence"] for fragment in fragments}
    dropped = next(fragment for fragment in fragments if fragment["a"]["sentence"] == 4)
    added = correction(0, 0, "accept")
    added["a"] |= {"start": 0, "end": 6}
    added["b"] |= {"start": 13, "end": 19, "text": "a girl"}
    corrections = [
        correction(2, 2, "reject"),
        correction(0, 4, " Accept"),
        dropped | {"verdict": "reject"},
        added,
    ]
    new = exported(folder, "--min-score", 0.3, corrections=corrections)
    assert places(new) == sorted({*places(links), (0, 4)} - {(2, 2)})
    assert [link for link in new if link["score"] < 1] == [
        k for k in links if k["a"]["sentence"] != 2
    ]
    left = exported(folder, "--fragments", corrections=corrections)
    assert (left[0]["a"]["text"], left[0]["b"]["text"], left[0]["score"]) == ("A girl", "a girl", 1)
    assert left[1:] == [k for k in fragments if k != dropped and k["a"]["sentence"] != 2]
    assert contents(folder) == before
    again = exported(run("again", command="extract", corrections=corrections), "--fragments")
    assert left[0] in again
    assert dropped not in again


@pytest.mark.parametrize("name", ["csv", "tmx", "table", "pharaoh", "bitext", "xlsx", "parquet"])
def test_every_format_follows_the_verdicts(cli, run, jsonl, tmp_path, name):
    folder, corrections = run("run", *BITEXT), jsonl(correction(3, 3, "reject"), name="marks.jsonl")
    written = []
    for given in [], ["--corrections", corrections], []:
        cli("export", folder, "--format", name, "-o", tmp_path / "out", *given)
        written.append(next(tmp_path.glob("out*")).read_bytes())
    assert written[0] == written[2] != written[1]


def test_a_correction_finds_its_sentence_or_is_reported(run, exported):
    edited = ["A new opening.", *A[:3], "A storm turns\nthe boat over."]
    corrections = [
        correction(3, 3, "reject"),
        correction(4, 4, "accept"),
        correction(0, 0, "accept") | {"group": "h"},
    ]
    folder = run("run", a=edited, corrections=corrections)
    assert "marks.jsonl:2: this correction no longer fits" in run.err
    assert "marks.jsonl:3: this correction no longer fits" in run.err
    assert "marks.jsonl:1" not in run.err
    assert (4, 3) not in places(exported(folder))
    assert (4, 3) in places(exported(run("plain", a=edited)))
    assert len(paraext.load_run(folder).manifest["corrections"]) == 3


def test_a_repeated_sentence_moves_with_its_neighbours(cli, jsonl, exported, tmp_path):
    a = ["Yes.", "The gate opened.", "Yes.", "The bell rang."]
    corrections = [
        {"a": side("a", a, k), "b": side("b", B, k), "verdict": "accept"} for k in (1, 2)
    ]
    corpus = jsonl({"doc": "a", "sentences": ["One.", "Two.", *a]}, {"doc": "b", "sentences": B})
    cli("align", corpus, "-o", tmp_path / "run")
    assert places(exported(tmp_path / "run", corrections=corrections)) == [(3, 1), (4, 2)]


def test_the_later_verdict_counts_whichever_side_is_first(run, exported):
    first = correction(3, 3, "accept")
    turned = first | {"a": first["b"], "b": first["a"], "verdict": "reject"}
    folder = run("run")
    assert (3, 3) not in places(exported(folder, corrections=[first, turned]))
    assert (3, 3) in places(exported(folder, corrections=[turned, first]))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"verdict": "maybe"}, "not 'maybe'"),
        ({"a": None}, '"a" must have'),
        ({"a": {"doc": "a", "text": "x"}}, 'needs a "sentence"'),
        ({"a": {"doc": "a", "sentence": -1}}, ">= 0"),
        ({"a": {"doc": "a", "sentences": [0, 2]}}, "follow each other"),
        ({"a": {"doc": "a", "sentence": 0, "start": 0, "end": 3}}, "both sides of a fragment"),
        ({"a": {"doc": "b", "sentence": 0}}, "two documents"),
    ],
)
def test_a_bad_correction_stops_the_run(run, change, said):
    folder = run(
        "run",
        corrections=[correction(0, 0, "accept"), correction(1, 1, "accept") | change],
        status=2,
    )
    assert "marks.jsonl:2: " in run.err
    assert said in run.err
    assert not folder.exists()


def test_corrections_are_labels(cli, run, jsonl):
    folder = run("run")
    verdicts = [(0, 0, "accept"), (0, 3, "accept"), (3, 3, "reject"), (0, 4, "reject")]
    labels = jsonl(*(correction(*verdict) for verdict in verdicts), name="labels.jsonl")
    for flag in "--gold", "--corrections":
        found = json.loads(cli("evaluate", folder, flag, labels, "--json").out)
        assert found["gold"] == {"kind": "corrections", "pairs": 4, "positive": 2}
        assert [found["runs"][str(folder)][key] for key in ("right", "found")] == [1, 2]
    links = paraext.load_run(folder)["g"].links
    low, *high = sorted(links, key=lambda link: link.score)
    corrections = [
        correction(k.a.sentence, k.b.sentence, "reject" if k is low else "accept") for k in links
    ]
    printed = cli("tune", folder, "--corrections", jsonl(*corrections, name="labels.jsonl")).out
    assert low.score < float(printed.split()[-1]) < high[0].score
    assert "name their run or corpus" in cli("tune", labels, status=2).err


def test_a_review_is_neither_lost_nor_taken_for_a_test(cli, run, exported, tmp_path):
    plain = run("plain", command="extract")
    strict = "--min-meaning", 0.5, "--relation", "equivalent"
    assert (0, 4) in places(exported(plain, *strict, corrections=[correction(0, 4, "accept")]))
    assert "from 0 to 1" in cli("export", plain, "--format=csv", "--min-score=50", status=2).err
    before = contents(folder := run("run", corrections=[correction(3, 3, "reject")]))
    assert "by design" in cli("evaluate", folder, "--corrections", tmp_path / "marks.jsonl").err
    run("run", "--update")
    assert contents(folder) == before


def test_anchors_are_where_they_belong_in_any_block(rng):
    matrix, verdicts = (
        rng.random((9, 9), np.float32),
        PositionVerdicts({(2, 6): True, (4, 7): False}, {}),
    )
    compare = with_verdicts(lambda rows, columns: matrix[rows, columns], 9, verdicts)
    whole = compare(slice(None), slice(None))
    assert np.argwhere(whole != matrix).tolist() == [[2, 6], [4, 7], [6, 2], [7, 4]]
    for rows, columns in (np.s_[0:5:2], np.s_[5:9]), (np.s_[1:5:2], np.s_[6:7]), np.s_[3:5, 7:]:
        assert (compare(rows, columns) == whole[rows, columns]).all()


@pytest.mark.parametrize("options", [(), ("--relations",), BITEXT])
def test_only_accepted_links_are_marked_as_reviewed(run, exported, options):
    def reviewed(links):
        return places([link for link in links if link["reviewed"]])

    first, second = [correction(1, 1, "accept")], [correction(4, 4, "accept")]
    assert reviewed(exported(run("plain", *options))) == []
    folder = run("run", *options, corrections=first)
    assert reviewed(exported(folder)) == [(1, 1)]
    assert reviewed(exported(folder, corrections=second)) == [(1, 1), (4, 4)]
    (result,) = paraext.load_run(folder)
    assert [link.a.sentence for link in result.links if link.reviewed] == [1]


def test_an_export_can_withdraw_the_acceptance_of_a_segment(run, exported):
    folder = run("run", "--segments", corrections=[correction([4], [4], "accept")])
    assert any(link["reviewed"] for link in exported(folder))
    links = exported(folder, corrections=[correction([4], [4], "reject")])
    assert (4, 4) in places(links) and not any(link["reviewed"] for link in links)
