"""From what word links and a judge say to the chance of each relation.

The weights are bench/fitting/fit_meaning.py's. There is a set for each kind of span (phrases, any
spans, sentences) and each source of evidence (a word aligner alone, or with a judge).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.meaning import Judge, Questions, overlap
from paraext.model.results import RELATIONS, Relation
from paraext.weights import ClassWeights, Features, load_weights, log_odds
from paraext.words.aligned import AlignedPairs

# The relation `other` is two of these.
CLASSES = *RELATIONS[:-1], "overlap", "irrelevant"
OVERLAP, IRRELEVANT = map(CLASSES.index, CLASSES[-2:])
BENEFIT_OF_DOUBT = 0.1


class Judges(NamedTuple):
    """The sources of evidence on meaning: a word aligner, and any judges.

    `aligner` names the weights for word links alone. The `cascade` has the cheapest judge first.
    """

    aligner: str
    cascade: Sequence[Judge] = ()

    @property
    def name(self) -> str:
        """The name of the weights for the word links with the last judge, if there is one."""
        return self.cascade[-1].source(self.aligner) if self.cascade else self.aligner


def load_class_weights(kind: str, source: str) -> ClassWeights:
    """Load the weights for a kind of span and a source of evidence."""
    return load_weights(f"{kind}, {source}")


def odds_of(weights: ClassWeights, features: Features) -> Floats:
    """Weigh the features into log odds against the last class: pairs × (classes - 1)."""
    matrix = np.array([weights[name] for name in features])
    logits: Floats = np.array(list(features.values())).T @ matrix + weights["bias"]
    return logits


def chances_of(weights: ClassWeights, features: Features) -> Floats:
    """Compute the probability of each class: pairs × CLASSES."""
    logits = odds_of(weights, features)
    logits = np.column_stack([logits, np.zeros(len(logits))])
    chances: Floats = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    return chances


def judge_features(evidence: Floats) -> Features:
    """Turn a judge's evidence (pairs × EVIDENCE) into features."""
    a_entails, b_entails, contradiction, similarity = evidence.T
    support = np.maximum(a_entails, b_entails) + BENEFIT_OF_DOUBT
    return {
        "entails, a": a_entails,
        "entails, b": b_entails,
        "odds of entailing, a": log_odds(a_entails),
        "odds of entailing, b": log_odds(b_entails),
        "both entail": np.minimum(a_entails, b_entails),
        "contradiction": contradiction,
        "odds of contradiction": log_odds(contradiction),
        "more against than for": 1 - 1 / (1 + (contradiction / support) ** 4),
        "similarity": similarity,
    }


def span_features(judges: Judges, pairs: AlignedPairs, links: Ints, spans: Ints) -> Features:
    """Compute the features of pairs of spans, from the word links and the last judge.

    Each row of `spans` has two starts and ends, in the pair that `links` names for it.
    """
    features = overlap.features(pairs, links, spans)
    if judges.cascade:
        features |= judge_features(judges.cascade[-1](Questions(pairs.table, links, spans)))
    return features


def relatedness_of(chances: Floats) -> Floats:
    """Give each pair's chance that one side says what the other says, or part of it."""
    relatedness: Floats = 1 - chances[:, IRRELEVANT]
    return relatedness


def containment_of(chances: Floats) -> Floats:
    """Give each pair's chance that one side says all that the other says."""
    containment: Floats = chances[:, :OVERLAP].sum(1)
    return containment


def with_containment(chances: Floats, containment: Floats) -> Floats:
    """Scale each row of chances so that it has this chance of containment."""
    contained, others = np.split(chances + 1e-9, [OVERLAP], axis=1)
    contained *= (containment / contained.sum(1))[:, None]
    others *= ((1 - containment) / others.sum(1))[:, None]
    return np.hstack([contained, others])


def with_conflicts(chances: Floats, conflict_chances: Floats) -> Floats:
    """Lower each chance of containment to that of having no conflict, where that is less."""
    return with_containment(chances, np.minimum(containment_of(chances), 1 - conflict_chances))


def relations_of(chances: Floats, least: float = 0) -> list[Relation]:
    """Choose each pair's relation: `other` if likelier than not, else the likeliest of the rest.

    With a chance below `least`, an equivalence gives way to the weaker claim that one says more.
    """
    contained = chances[:, :OVERLAP].copy()
    contained[contained[:, 0] < least, 0] = 0
    classes = np.where(containment_of(chances) >= 0.5, contained.argmax(1), OVERLAP)
    return [RELATIONS[k] for k in classes.tolist()]
