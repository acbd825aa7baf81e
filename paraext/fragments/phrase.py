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
    meaning_of,
    model,
    relations_of,
)
from paraext.model.sentences import Sentence, WordSpan
from paraext.words.aligned import AlignedPairs

THRESHOLD, SURELY_EQUIVALENT = 0.5, 0.48
HOPELESS = 0.15  # A chance of containment.
# For the first judge and for the second: the candidates that it reads, at most, for one word.
DEPTHS = 3, 1
# Against a paraphrase's 1, in choosing among candidates that overlap.
WORTH = np.array([1, 0.6, 0.6, 0.1, -0.3])
FOR_A_WORD = 0.003  # So words that both sides share are left out, unless they help.
LABELS = {"TO": "VP", "OF": "PP"}
Veto = Callable[[Sentence, WordSpan, Sentence, WordSpan], bool]


def phrase(pairs: AlignedPairs, judges: Judges, lowest: float) -> list[list[Match]]:
    """Cut each link's fragments, whose scores are at least `lowest`."""
    found = candidates(pairs)
    chances = chances_of(model("phrases", judges.aligner), found.features)
    veto = partial(vetoed, judged=bool(judges.judges))
    for judge, depth in zip(judges.judges, DEPTHS, strict=False):
        # Vetoes are dearer than the first judge, and cheaper than the second.
        chosen = choose(pairs, found, ranked(found, chances), depth, veto if depth == 1 else None)
        found = found.only(chosen)
        features = found.features | judge_features(judge(found.questions))
        chances = chances_of(model("phrases", judge.source(judges.aligner)), features)
    scores, order = score_of(chances), ranked(found, chances)
    chosen = choose(pairs, found, order[scores[order] >= min(lowest, THRESHOLD)], 1, veto)
    chosen = chosen[scores[chosen] >= lowest]

    matches: list[list[Match]] = [[] for _ in pairs]
    relations = relations_of(chances[chosen], SURELY_EQUIVALENT)
    for index, relation in zip(chosen.tolist(), relations, strict=True):
        _, x, _, y = found.questions.question(index)
        match = Match(x, y, float(scores[index]), _label(*found.kinds[index]), relation)
        matches[found.questions.links[index]].append(match)
    return matches


def score_of(chances: Floats) -> Floats:
    """The chance that one says all that the other does, less the chance that they are unrelated."""
    return np.maximum(containment_of(chances) + meaning_of(chances) - 1, 0)


def ranked(found: Candidates, chances: Floats) -> Ints:
    """Order the candidates that are not hopeless, the best first. Renumbering is a last resort."""
    worth = chances @ WORTH - (found.questions.spans @ [-1, 1, -1, 1]) * FOR_A_WORD
    order = np.lexsort((-worth, found.triviality == RENUMBERED, score_of(chances) < THRESHOLD))
    return order[containment_of(chances)[order] >= HOPELESS]


def choose(
    pairs: AlignedPairs, found: Candidates, order: Ints, depth: int, veto: Veto | None
) -> Ints:
    """Take candidates in `order`, while no word is in over `depth` pairs with one other document.

    So where two sentences retell a long one, each of its clauses goes to one of them. The veto
    reads only what is taken, and what it drops leaves its words to the next in order.
    """
    (seats, seat_starts), (_, links, spans) = pairs.seats, found.questions
    places = seat_starts[seats[links]].repeat(2, axis=1) + spans
    checked = np.zeros(len(links), bool)
    while True:
        chosen = order[_candidates.choose(places[order], seat_starts[-1], depth)]
        unchecked = chosen[~checked[chosen]].tolist()
        dropped = [k for k in unchecked if veto(*found.questions.question(k))] if veto else []
        if not dropped:
            return chosen
        checked[chosen] = True
        order = order[np.isin(order, dropped, invert=True)]


def _label(x: int, y: int) -> str:
    """Unlike kinds have that of neither."""
    return "X" if x != y else LABELS.get(KINDS[x], KINDS[x])
