import shlex

import numpy as np
import pytest

import paraext
from paraext.engine.settings import Settings
from paraext.evaluation import tuning
from paraext.evaluation.events import EventGold
from paraext.evaluation.scoring import score

TELLINGS = {
    "a": ["the fox saw the crow", "it was a hot day in june", "the crow dropped the cheese"],
    "b": ["a fox saw the crow", "it was not for sale", "then the crow dropped the food"],
}


@pytest.fixture
def gold(jsonl):
    records = [
        {"doc": doc, "sentences": sentences, "events": [[1], [], [2]]}
        for doc, sentences in TELLINGS.items()
    ]
    return jsonl(*records)


def overlap(rows, columns):
    return np.array([[len(set(a.split()) & set(b.split())) for b in columns] for a in rows]) - 0.5


@pytest.mark.parametrize("scale", [1e-5, 1, 1000])
def test_the_grid_suits_any_scale_and_groups_are_compared_once(gold, scale):
    calls = []

    def similarity(rows, columns):
        calls.append(rows)
        return scale * overlap(rows, columns)

    options, scores = tuning.tune(gold, Settings(method="msa", similarity=similarity))
    assert (scores["f1"], options["gap"], len(calls)) == (1, 0, 1)
    assert 1.5 < options["min_score"] / scale < 2.5


def test_the_printed_flags_give_the_best_run(cli, gold, tmp_path):
    printed = cli("tune", gold, "--method", "msa", "--similarity", "vec")
    assert "min-score - 2 * gap" in printed.err
    cli("align", gold, "-o", tmp_path / "run", *shlex.split(printed.out))
    assert score(gold, tmp_path / "run")["f1"] == 1


def test_a_gap_cost_is_a_shift_of_min_score():
    documents = {**TELLINGS, "c": ["the fox saw a crow", "it was cheese"]}

    def table(**options):
        return paraext.align(documents, method="msa", similarity=overlap, **options).table

    assert table(min_score=3, gap=1) == table(min_score=1) != table(min_score=3)


@pytest.mark.parametrize(
    ("scores", "hits", "cut", "f1"),
    [
        ([0.9, 0.6, 0.5, 0.2, 0.2], [True, False, True, False, False], 0.35, 0.8),
        ([0.9, 0.6], [True, True], tuning.LOWEST_CUT, 1),
        ([], [], tuning.LOWEST_CUT, 0),
    ],
)
def test_the_best_cut(gold, scores, hits, cut, f1):
    best = tuning.best_cut(EventGold([gold]), scores, hits)
    assert (best.options, best.scores["f1"]) == ({"min_score": cut}, f1)


def test_a_baseline_has_nothing_to_tune(cli, gold):
    printed = cli("tune", gold, "--method", "cluster", "--similarity", "bleu")
    assert "nothing to tune" in printed.err
    assert printed.out == "--method cluster --similarity bleu\n"
