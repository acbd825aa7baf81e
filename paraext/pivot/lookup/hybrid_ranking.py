"""The hybrid ranking: the counts behind a paraphrase, joined with the meaning check."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats
from paraext.fragments.vetoes import contradict
from paraext.meaning.chances import relations_of
from paraext.model.results import Relation
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.candidates import Found
from paraext.pivot.lookup.meaning_check import Checked, Checker
from paraext.pivot.syntax.inflection import is_echo, is_variant
from paraext.weights import Features, fitted, log_odds, logistic

REAL = 0.6  # The score from which a paraphrase goes before the phrase's other forms.
ROUTES = "indirect", "lemma", "word"


class Ranked(NamedTuple):
    found: Found
    score: float
    relation: Relation
    contradiction: float


def pool(top: int) -> int:
    """How many of the best supported candidates are checked."""
    return min(max(4 * top, 100), top + 1000)


def ranked(check: Checker, phrase: str, found: Sequence[Found]) -> list[Ranked]:
    """The best first."""
    if not found:
        return []
    own = Sentence(phrase)
    checked = check([(own, Sentence(other.text)) for other in found])
    text = text_features(checked)
    likeness = logistic(fitted(f"pivot, by text, {checked.source}"), text)
    scores = logistic(fitted("pivot"), features(likeness, found))
    variants = text["variant"] > 0
    echoes = np.array([is_echo(a.forms, b.forms) for a, b in checked.pairs])
    scores = _behind(scores, variants | echoes | [own.doubtful for own in found])
    scores = _behind(scores, variants)
    against = checked.evidence.get("contradiction", np.zeros(len(found))).tolist()
    judged = map(Ranked, found, scores.tolist(), relations_of(checked.chances), against)
    return sorted(judged, key=lambda one: -one.score)


def _behind(scores: Floats, lesser: np.ndarray) -> Floats:
    """People rate a word's other forms highly, but nobody looks a word up to find them.

    The lesser ones go behind the best of the rest, and behind all of those that are REAL.
    """
    if lesser.all():
        return scores
    rest = scores[~lesser]
    ceiling = rest[rest >= min(REAL, rest.max())].min()
    return np.where(lesser, np.minimum(scores, ceiling * (0.99 + 0.009 * scores)), scores)


def text_features(checked: Checked) -> Features:
    pairs = checked.pairs
    content = np.array([sum(b.content) - sum(a.content) for a, b in pairs])
    extra = np.array([len(b.words) - len(a.words) for a, b in pairs]) - content
    return {
        **checked.evidence,
        "cosine": checked.cosines,
        "variant": np.array([is_variant(a.forms, b.forms) for a, b in pairs], float),
        "content words added": np.clip(content, 0, 2),
        "content words lost": np.clip(-content, 0, 2),
        "stop words changed": np.minimum(np.abs(extra), 2),
        "other length": (content + extra != 0).astype(float),
        "opposite": np.array([contradict(a.forms, b.forms) for a, b in pairs], float),
    }


def features(likeness: Floats, found: Sequence[Found]) -> Features:
    routes = {name: np.array([own.route == name for own in found], float) for name in ROUTES}
    return {"likeness": log_odds(likeness), **count_features(found), **routes}


def count_features(found: Sequence[Found]) -> Features:
    support, forward, backward = np.array([own[2:5] for own in found]).T
    return {
        "forward": np.log(forward + 1e-4),
        "backward": np.log(backward + 1e-4),
        "support": np.log(support + 0.1),
    }
