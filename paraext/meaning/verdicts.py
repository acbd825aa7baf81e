"""From what word links and a judge say to the chance of each relation.

The weights are bench/fit_meaning.py's. There is a set for each kind of span (phrases, any spans,
sentences) and each source of evidence (a word aligner alone, or with a judge).
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.base.weights import Features, log_odds
from paraext.meaning import Judge, Question, overlap
from paraext.model.results import RELATIONS, Relation
from paraext.words.links import Worded

PATH = Path(__file__).with_name("weights.json")
# The relation `other` is two of these.
CLASSES = *RELATIONS[:-1], "overlap", "irrelevant"
OVERLAP, IRRELEVANT = map(CLASSES.index, CLASSES[-2:])
BENEFIT_OF_DOUBT = 0.1
Model = dict[str, list[float]]


class Panel(NamedTuple):
    """`aligner` names the weights for word links alone. `judges` come cheapest first."""

    aligner: str
    judges: Sequence[Judge] = ()

    @property
    def name(self) -> str:
        return self.judges[-1].name if self.judges else self.aligner


@cache
def model(kind: str, source: str) -> Model:
    weights: Model = json.loads(PATH.read_text())[f"{kind}, {source}"]
    return weights


def odds_of(weights: Model, features: Features) -> Floats:
    odds = np.array(weights["bias"])
    for name, values in features.items():
        odds = odds + np.multiply.outer(values, weights[name])
    return odds


def chances_of(weights: Model, features: Features) -> Floats:
    """A row for each pair, and a column for each of CLASSES."""
    odds = np.pad(odds_of(weights, features), [(0, 0), (0, 1)])
    shares: Floats = np.exp(odds - odds.max(1, keepdims=True))
    shares /= shares.sum(1, keepdims=True)
    if "contradiction" in features:
        kept = uncontradicted(features)
        shares *= kept[:, None]
        shares[:, IRRELEVANT] += 1 - kept
    return shares


def uncontradicted(features: Features) -> Floats:
    """A judge that finds more against a pair than for it has the last word.

    Retellings seldom differ in one word alone, so fitted weights would let "a red dress" pass
    for "a blue dress" where all else links.
    """
    support = np.maximum(features["entails, a"], features["entails, b"]) + BENEFIT_OF_DOUBT
    return np.asarray(1 / (1 + (features["contradiction"] / support) ** 4))


def judge_features(evidence: Floats) -> Features:
    forth, back, contradiction, similarity = evidence.T
    return {
        "entails, a": forth,
        "entails, b": back,
        "odds of entailing, a": log_odds(forth),
        "odds of entailing, b": log_odds(back),
        "both entail": np.minimum(forth, back),
        "contradiction": contradiction,
        "odds of contradiction": log_odds(contradiction),
        "similarity": similarity,
    }


def span_features(panel: Panel, pairs: Sequence[Worded], spans: Sequence[Ints]) -> Features:
    """`spans` has rows of two spans' starts and ends for each pair."""
    rows = (overlap.grid(pair).measure(own) for pair, own in zip(pairs, spans, strict=True))
    features = overlap.features(np.concatenate(list(rows)))
    if panel.judges:
        questions = [
            Question(pair.a, (i, j), pair.b, (k, m))
            for pair, own in zip(pairs, spans, strict=True)
            for i, j, k, m in own.tolist()
        ]
        features |= judge_features(panel.judges[-1](questions))
    return features


def meaning_of(chances: Floats) -> Floats:
    """The chance that one says what the other says, or part of it."""
    meaning: Floats = 1 - chances[:, IRRELEVANT]
    return meaning


def containment_of(chances: Floats) -> Floats:
    """The chance that one says all that the other says."""
    containment: Floats = chances[:, :OVERLAP].sum(1)
    return containment


def relations_of(chances: Floats, least: float = 0) -> list[Relation]:
    """`other` where that is likelier than not, and else the likeliest of the rest.

    With a chance below `least`, an equivalence gives way to the weaker claim that one says more.
    """
    own = chances[:, :OVERLAP].copy()
    own[own[:, 0] < least, 0] = 0
    return [RELATIONS[k] for k in np.where(containment_of(chances) >= 0.5, own.argmax(1), OVERLAP)]
