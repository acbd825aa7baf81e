"""The default rule: of the candidates, those that mean the same, or of which one says more.

Word links rank all candidates. Each judge then reads only the best few for any one word.
"""

import numpy as np

from paraext import _candidates
from paraext.base.arrays import Floats, Ints
from paraext.conflicts.search import ConflictSearch
from paraext.fragments.candidates import KINDS, RENUMBERED, Candidates, candidates
from paraext.fragments.spans import Match
from paraext.meaning.chances import (
    Judges,
    chances_of,
    containment_of,
    judge_features,
    load_class_weights,
    relatedness_of,
    relations_of,
    with_conflicts,
)
from paraext.words.aligned import AlignedPairs

THRESHOLD = 0.47  # The default least score of a fragment.
SURELY_EQUIVALENT = 0.48  # The least chance at which a fragment is called equivalent.
LEAST_CONTAINMENT = 0.15  # A candidate whose chance of containment is lower is dropped.
MOST_DOUBT = 0.4  # And so is one whose chance of a conflict is higher.
# For the first judge and for the second: the candidates that it reads, at most, for one word.
DEPTHS = 3, 1
# What each of CLASSES is worth beside a paraphrase's 1, in choosing among candidates that overlap.
WORTH = np.array([1, 0.6, 0.6, 0.1, -0.3])
WORD_COST = 0.003  # So words that both sides share are left out, unless they help.
LABELS = {"TO": "VP", "OF": "PP"}


def phrase(search: ConflictSearch, judges: Judges, min_score: float) -> list[list[Match]]:
    """Cut each link's fragments, whose scores are at least `min_score`. None has a conflict."""
    pairs = search.pairs
    shortlist = candidates(pairs)
    is_clear = ~search.overlap_any(shortlist.questions.links, shortlist.questions.spans)
    chances = chances_of(load_class_weights("phrases", judges.aligner), shortlist.features)
    order = rank(shortlist, chances)
    order = order[is_clear[order]]
    for judge, depth in zip(judges.cascade, DEPTHS, strict=False):
        shortlist = shortlist.only(choose(pairs, shortlist, order, depth))
        features = shortlist.features | judge_features(judge(shortlist.questions))
        chances = chances_of(load_class_weights("phrases", judge.source(judges.aligner)), features)
        chances = with_conflicts(chances, features["more against than for"])
        order = rank(shortlist, chances)
    scores = score_of(chances)
    order = order[scores[order] >= min(min_score, THRESHOLD)]
    _, links, spans = shortlist.questions.only(order)
    order = order[search.in_spans(links, spans).chances <= MOST_DOUBT]
    chosen = choose(pairs, shortlist, order, 1)
    chosen = chosen[scores[chosen] >= min_score]

    matches: list[list[Match]] = [[] for _ in pairs]
    relations = relations_of(chances[chosen], SURELY_EQUIVALENT)
    for index, relation in zip(chosen.tolist(), relations, strict=True):
        question = shortlist.questions.question(index)
        label = _label(*shortlist.kinds[index])
        match = Match(question.x, question.y, float(scores[index]), label, relation)
        matches[shortlist.questions.links[index]].append(match)
    return matches


def score_of(chances: Floats) -> Floats:
    """Score each row of chances: that of containment, less that of being unrelated.

    A pair whose relation is "other" stays under the default cut-off.
    """
    containment = containment_of(chances)
    highest = np.where(containment > 0.5, 1, THRESHOLD - 0.01)
    scores: Floats = np.clip(containment + relatedness_of(chances) - 1, 0, highest)
    return scores


def rank(shortlist: Candidates, chances: Floats) -> Ints:
    """Order the candidates, the best first, and leave out those below LEAST_CONTAINMENT.

    One that only rewrites a number is a last resort.
    """
    word_counts = shortlist.questions.spans @ [-1, 1, -1, 1]
    worth = chances @ WORTH - word_counts * WORD_COST
    order = np.lexsort((-worth, shortlist.triviality == RENUMBERED, score_of(chances) < THRESHOLD))
    return order[containment_of(chances)[order] >= LEAST_CONTAINMENT]


def choose(pairs: AlignedPairs, shortlist: Candidates, order: Ints, depth: int) -> Ints:
    """Take candidates in `order`, while no word is in over `depth` pairs with one other document.

    So where two sentences retell a long one, each of its clauses goes to one of them.
    """
    _, links, spans = shortlist.questions.only(order)
    rival_sets, set_starts = pairs.rival_sets
    places = set_starts[rival_sets[links]].repeat(2, axis=1) + spans
    return order[_candidates.choose(places, set_starts[-1], depth)]


def _label(kind_a: int, kind_b: int) -> str:
    """Label a fragment by the kind of its two phrases, or "X" if their kinds differ."""
    return "X" if kind_a != kind_b else LABELS.get(KINDS[kind_a], KINDS[kind_a])
