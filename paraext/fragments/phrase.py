"""The default rule: of the candidates, those that mean the same, or of which one says more.

Word links rank all candidates. Each judge then reads only the best few for any one word.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from paraext import _candidates
from paraext.base.arrays import Floats, Ints
from paraext.fragments.candidates import KINDS, RENUMBERED, Candidates, candidates
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import vetoed
from paraext.meaning.chances import (
    Judges,
    chances_of,
    containment_of,
    judge_features,
    load_class_weights,
    meaning_of,
    relations_of,
)
from paraext.model.sentences import Sentence, WordSpan
from paraext.words.aligned import AlignedPairs

THRESHOLD = 0.47  # The default least score of a fragment.
SURELY_EQUIVALENT = 0.48  # The least chance at which a fragment is called equivalent.
LEAST_CONTAINMENT = 0.15  # A candidate whose chance of containment is lower is dropped.
# For the first judge and for the second: the candidates that it reads, at most, for one word.
DEPTHS = 3, 1
# What each of CLASSES is worth beside a paraphrase's 1, in choosing among candidates that overlap.
WORTH = np.array([1, 0.6, 0.6, 0.1, -0.3])
WORD_COST = 0.003  # So words that both sides share are left out, unless they help.
LABELS = {"TO": "VP", "OF": "PP"}
Veto = Callable[[Sentence, WordSpan, Sentence, WordSpan], bool]


def phrase(pairs: AlignedPairs, judges: Judges, min_score: float) -> list[list[Match]]:
    """Cut each link's fragments, whose scores are at least `min_score`."""
    shortlist = candidates(pairs)
    chances = chances_of(load_class_weights("phrases", judges.aligner), shortlist.features)
    veto = partial(vetoed, judged=bool(judges.cascade))
    for judge, depth in zip(judges.cascade, DEPTHS, strict=False):
        # Vetoes are dearer than the first judge, and cheaper than the second.
        early_veto = veto if depth == 1 else None
        chosen = choose(pairs, shortlist, rank(shortlist, chances), depth, early_veto)
        shortlist = shortlist.only(chosen)
        features = shortlist.features | judge_features(judge(shortlist.questions))
        chances = chances_of(load_class_weights("phrases", judge.source(judges.aligner)), features)
    scores = score_of(chances)
    order = rank(shortlist, chances)
    chosen = choose(pairs, shortlist, order[scores[order] >= min(min_score, THRESHOLD)], 1, veto)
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
    scores: Floats = np.clip(containment + meaning_of(chances) - 1, 0, highest)
    return scores


def rank(shortlist: Candidates, chances: Floats) -> Ints:
    """Order the candidates, the best first, and leave out those below LEAST_CONTAINMENT.

    One that only rewrites a number is a last resort.
    """
    word_counts = shortlist.questions.spans @ [-1, 1, -1, 1]
    worth = chances @ WORTH - word_counts * WORD_COST
    order = np.lexsort((-worth, shortlist.triviality == RENUMBERED, score_of(chances) < THRESHOLD))
    return order[containment_of(chances)[order] >= LEAST_CONTAINMENT]


def choose(
    pairs: AlignedPairs, shortlist: Candidates, order: Ints, depth: int, veto: Veto | None
) -> Ints:
    """Take candidates in `order`, while no word is in over `depth` pairs with one other document.

    So where two sentences retell a long one, each of its clauses goes to one of them. The veto
    reads only what is taken, and what it drops leaves its words to the next in order.
    """
    questions = shortlist.questions
    rival_sets, set_starts = pairs.rival_sets
    places = set_starts[rival_sets[questions.links]].repeat(2, axis=1) + questions.spans
    checked = np.zeros(len(questions.links), bool)
    while True:
        chosen = order[_candidates.choose(places[order], set_starts[-1], depth)]
        if veto is None:
            return chosen
        unchecked = chosen[~checked[chosen]].tolist()
        dropped = [k for k in unchecked if veto(*questions.question(k))]
        if not dropped:
            return chosen
        checked[chosen] = True
        order = order[np.isin(order, dropped, invert=True)]


def _label(kind_a: int, kind_b: int) -> str:
    """Label a fragment by the kind of its two phrases, or "X" if their kinds differ."""
    return "X" if kind_a != kind_b else LABELS.get(KINDS[kind_a], KINDS[kind_a])
