import csv
import io
import json
from collections import Counter

import pytest

from paraext.base.errors import InputError
from paraext.evaluation.labels import FRAGMENTS, SENTENCES, kappa
from paraext.evaluation.sampling import draw_sample
from paraext.evaluation.scoring import evaluate, score
from paraext.evaluation.sheets import key_of
from paraext.runs.reader import Run

STRAIGHT = [(("007", i), ("=b", i)) for i in range(3)]
CROSSED = [(("007", i), ("=b", (i + 1) % 3)) for i in range(3)]
HEADER = "group,doc_a,sentence_a,doc_b,sentence_b,label\n"


def rows_of(printed):
    return list(csv.DictReader(io.StringIO(printed.out.removeprefix("\ufeff"))))


def save(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def sheet(tmp_path):
    """Labels for STRAIGHT and then CROSSED."""

    def write(labels, name="sheet.csv"):
        pairs = zip(STRAIGHT + CROSSED, labels.split(","), strict=False)
        lines = [f"1-2,{b[0]},{b[1]},{a[0]},{a[1]},{label}\n" for (a, b), label in pairs]
        (tmp_path / name).write_text(HEADER + "".join(lines))
        return tmp_path / name

    return write


def test_the_sample_is_pooled_blind_and_seeded(cli, make_run):
    runs = make_run("x", STRAIGHT), make_run("y", CROSSED)
    printed = cli("sample", *runs, "--size", 9)
    rows = rows_of(printed)
    pairs = {
        ((row["doc_a"], int(row["sentence_a"])), (row["doc_b"], int(row["sentence_b"])))
        for row in rows
    }
    assert len(rows) == len(pairs) == 9
    assert pairs > {(("'007", a[1]), ("'=b", b[1])) for a, b in STRAIGHT + CROSSED}
    assert {(row["label"], row["group"]) for row in rows} == {("", "'1-2")}
    assert "'=One ran." in {row["text_a"] for row in rows}
    assert cli("sample", *runs, "--size", 9).out == printed.out
    assert cli("sample", *runs, "--size", 9, "--seed", 1).out != printed.out


def test_random_pairs_are_uniform_across_documents(make_run):
    run = Run(make_run("x", [], groups=("g", "h")))
    drawn = [pair for seed in range(200) for pair in draw_sample([run], 42, seed, fragments=False)]
    assert all(pair["a"]["doc"] != pair["b"]["doc"] for pair in drawn)
    counts = Counter(map(key_of, drawn))
    assert len(counts) == 2 * (9 + 6 + 6)
    assert 70 < min(counts.values()) <= max(counts.values()) < 130


def test_sampling_says_what_is_wrong(cli, make_run):
    run, other = make_run("x", STRAIGHT), make_run("y", [], groups=("other",))
    assert "only 3 new pairs for a share of 5" in cli("sample", run, "--size", 10).err
    assert "same corpus" in cli("sample", run, other, status=2).err
    assert "at least 2" in cli("sample", run, "--size", 0, status=2).err
    assert "no fragments" in cli("sample", run, "--fragments", status=2).err


def test_a_sample_comes_back_labelled(cli, make_run, tmp_path):
    good, bad = make_run("x", STRAIGHT), make_run("y", CROSSED)
    rows = rows_of(cli("sample", good, bad, "--size", 9))
    for row in rows:
        same = row["text_a"].lstrip("'=")[:3] == row["text_b"][:3] and row["doc_b"] != "c"
        row["label"] = "Paraphrase " if same else "4"
    gold = save(tmp_path / "gold.csv", rows)
    evaluation = json.loads(cli("evaluate", good, bad, "--gold", gold, "--json").out)
    assert [run["f1"] for run in evaluation["runs"].values()] == [1, 0]
    assert evaluation["tests"][0]["difference"] == 1
    assert "3 of 9 labelled pairs" in cli("evaluate", good, bad, "--gold", gold).out


def test_fragments_are_shown_in_their_sentences_and_scored(cli, make_run, tmp_path):
    spans = [(("007", 2, 0, 5), ("=b", 2, 0, 5)), (("007", 2, 6, 9), ("=b", 2, 0, 5))]
    run = make_run("x", STRAIGHT, spans)
    rows = rows_of(cli("sample", run, "--fragments", "--size", 2))
    assert {(row["fragment_a"], row["text_a"], row["text_b"]) for row in rows} == {
        (fragment, "Three ate.", "Three dined.") for fragment in ("Three", "ate")
    }
    for row in rows:
        row["label"] = "3" if row["fragment_a"] == "ate" else "1"
    expected = {"right": 1, "found": 2, "precision": 0.5, "strict": 1, "productivity": 2 / 3}
    assert score(save(tmp_path / "gold.csv", rows), run) == expected


def test_scores_on_a_sheet(make_run, sheet):
    run, gold = make_run("x", STRAIGHT), sheet("1,containment,4,3,related, ")
    gold.write_text(gold.read_text() + "Total,,6\n")
    evaluation = evaluate([run], [gold])
    assert evaluation["gold"]["unlabelled"] == {str(gold): 1}
    assert evaluation["runs"][str(run)] == pytest.approx(
        {"right": 2, "found": 3, "precision": 2 / 3, "recall": 1 / 2, "f1": 4 / 7}
        | {"accuracy": 2 / 5, "strict": 1 / 2}
    )


def test_a_third_labeller_breaks_ties(cli, make_run, sheet):
    run, a, b = make_run("x", STRAIGHT), sheet("1,1,2,4,4", "a.csv"), sheet("1,3,4,4,4", "b.csv")
    gold = evaluate([run], [a, b])["gold"]
    assert gold["ties"] == [f"{a}:4"]
    assert gold["labels"] == {"paraphrases": 1, "containment": 0, "related": 1, "unrelated": 2}
    assert gold["agreement"][0]["kappa"] == pytest.approx((0.6 - 0.32) / 0.68)
    assert gold["agreement"][0]["kappa_collapsed"] == pytest.approx((0.8 - 0.48) / 0.52)
    assert "0.412, collapsed 0.615" in cli("evaluate", run, "--gold", a, "--gold", b).out
    gold = evaluate([run], [a, b, sheet(",1,2", "c.csv")])["gold"]
    assert gold["labels"] == {"paraphrases": 2, "containment": 1, "related": 0, "unrelated": 2}


def test_kappa_can_be_undefined():
    assert kappa("aa", "aa") is kappa("", "") is None


@pytest.mark.parametrize("typed", ["2", "２", "2.0", "2.", " CONTAINMENT\xa0", "2 - containment"])
def test_labels_as_typed(typed):
    assert SENTENCES.parse(typed) == "containment"


@pytest.mark.parametrize("typed", ["0", "4", "1.5", "containment", "1 related", "related?", "-"])
def test_unclear_labels_are_refused(typed):
    with pytest.raises(InputError, match="unknown label"):
        FRAGMENTS.parse(typed)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1-2,007,0,c,0,maybe", r"s.csv:2: unknown label 'maybe'"),
        (HEADER + "1-2,007,0,c,0,", "no row has a label"),
        (HEADER + "1-2,007,x,c,0,1", r"s.csv:2: sentence_a must be a whole number"),
        (HEADER + "1-2,7,0,c,0,1", r"s.csv:2: .* no sentence 0 in document '7'"),
        (HEADER + "1-2,007,0,c,0,1\n1-2,c,0,007,0,4", r"s.csv:3: .* another label at .*s.csv:2"),
        ("text_a," + HEADER + "Two sat.,1-2,007,0,c,0,1", r"s.csv:2: .* not 'Two sat.'"),
        ("fragment_a," + HEADER + "x,1-2,007,0,c,0,1", "needs the column start_a"),
    ],
)
def test_bad_sheets_are_refused(make_run, tmp_path, text, message):
    (tmp_path / "s.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        score(tmp_path / "s.csv", make_run("x", STRAIGHT))
