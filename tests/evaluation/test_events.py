from itertools import product

import numpy as np
import pytest

from paraext.base.errors import InputError
from paraext.evaluation.measures import average_precision, resampling_test
from paraext.evaluation.scoring import evaluate, score
from tests.evaluation.conftest import DOCUMENTS

EVENTS = {"007": [[1, 5], [2], [3]], "=b": [[1, 5], [2, 3], None], "c": [[1], []]}
LINKS = [
    (("007", 0), ("=b", 0)),
    (("007", 2), ("=b", 2)),
    (("007", 1), ("c", 1)),
    (("007", 1), ("=b", 1)),
]


def corpus(events=EVENTS, groups=("1-2",)):
    return [
        {"group": group, "doc": doc, "sentences": DOCUMENTS[doc], "events": doc_events}
        for group in groups
        for doc, doc_events in events.items()
    ]


def test_scores_on_events(jsonl, make_run):
    assert score(jsonl(*corpus()), make_run("x", LINKS)) == pytest.approx(
        {"right": 2, "found": 3, "precision": 2 / 3, "recall": 2 / 5, "f1": 1 / 2}
        | {"accuracy": 12 / 16, "average_precision": (1 + 2 / 3) / 5}
    )


def test_missing_groups_count_as_missed(cli, jsonl, make_run):
    printed = cli("evaluate", make_run("x", LINKS), "--gold", jsonl(*corpus(groups=("1-2", "h"))))
    assert "lacks 3 gold documents" in printed.err
    assert printed.out.splitlines()[-1].split()[-6:-2] == ["3", "0.667", "0.200", "0.308"]


def test_runs_are_compared_by_group(jsonl, make_run):
    groups = "abcd"
    runs = make_run("x", LINKS, groups=groups), make_run("y", [], groups=groups)
    gold = jsonl(*corpus(groups=groups))
    (test,) = evaluate(runs, [gold])["tests"]
    assert (test["units"], test["p"]) == (4, pytest.approx(2 / 16, abs=0.02))
    assert evaluate(runs, [gold])["tests"] == [test]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (corpus({"007": [[1]]}), r"input.jsonl:1: .* 1 entries for 3 sentences"),
        (corpus({"c": [[1], [1]]}), "no gold pairs"),
        (corpus() * 2, r"input.jsonl:4: .* already has a document"),
        (corpus(groups="h"), "none of the gold corpus's documents"),
        (
            [record | {"sentences": ["x"], "events": [[1]]} for record in corpus()],
            "has 3 sentences in",
        ),
    ],
)
def test_bad_gold_is_refused(jsonl, make_run, records, message):
    with pytest.raises(InputError, match=message):
        score(jsonl(*records), make_run("x", LINKS))


def test_tied_links_count_together():
    assert average_precision([0.5, 0.5], [True, False], 1) == 0.5
    assert average_precision([], [], 1) == 0


@pytest.mark.parametrize("measure", ["f1", "precision"])
def test_resampling_agrees_with_every_swap(measure):
    gold = np.array([1, 1, 1, 1, 1, 0, 0, 0, 0])
    x, y = np.array([[1, 1, 1, 1, 0, 1, 0, 0, 0], [1, 0, 0, 0, 1, 1, 1, 1, 0]])

    def value(predicted):
        return predicted @ gold / (predicted.sum() + gold.sum() * (measure == "f1"))

    swaps = product([False, True], repeat=len(gold))
    gaps = [abs(value(np.where(swap, y, x)) - value(np.where(swap, x, y))) for swap in swaps]
    a, b = (np.column_stack([predicted * gold, predicted, gold]) for predicted in (x, y))
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-12)
    assert resampling_test(a, b, measure, 0) == pytest.approx(exact, abs=0.02)
    assert resampling_test(a, a, measure, 0) == 1
