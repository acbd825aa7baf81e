"""The default rule: of the candidates, those that mean the same, or of which one says more.

Word links rank all candidates. Each judge then reads only the best few for any one word.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.fragments.candidates import Candidates, candidates
from paraext.fragments.constituents import KINDS, LABELS
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import renumbered, vetoed
from paraext.meaning import Question
from paraext.meaning.verdicts import (
    Panel,
    chances_of,
    containment_of,
    judge_features,
    meaning_of,
    model,
    relations_of,
)
from paraext.model.sentences import Sentence, WordSpan
from paraext.model.trees import span_mask
from paraext.words.links import Worded

THRESHOLD, SURELY_EQUIVALENT = 0.5, 0.48
HOPELESS = 0.15  # A chance of containment.
# For the first judge and for the second: the candidates that it reads, at most, for one word.
DEPTHS = 3, 1
# Against a paraphrase's 1, in choosing among candidates that overlap.
WORTH = np.array([1, 0.6, 0.6, 0.1, -0.3])
FOR_A_WORD = 0.003  # So words that both sides share are left out, unless they help.
Veto = Callable[[Sentence, WordSpan, Sentence, WordSpan], bool]


def phrase(pairs: Sequence[Worded], panel: Panel, lowest: float) -> list[list[Match]]:
    matches: list[list[Match]] = [[] for _ in pairs]
    if not (found := candidates(pairs)):
        return matches
    chances = chances_of(model("phrases", panel.aligner), found.features)
    veto: Veto | None = partial(vetoed, judged=bool(panel.judges))
    for judge, depth in zip(panel.judges, DEPTHS, strict=False):
        found, veto = found.only(best(pairs, found, chances, depth, veto)), None
        evidence = judge_features(judge(questions(pairs, found)))
        chances = chances_of(model("phrases", judge.name), found.features | evidence)
    scores, relations = score_of(chances).tolist(), relations_of(chances, SURELY_EQUIVALENT)
    for k in best(pairs, found, chances, 1, veto).tolist():
        if scores[k] >= lowest:
            i, j, m, n = found.spans[k].tolist()
            match = Match((i, j), (m, n), scores[k], _label(*found.kinds[k]), relations[k])
            matches[found.links[k]].append(match)
    return matches


def score_of(chances: Floats) -> Floats:
    """The chance that one says all that the other does, less the chance that they are unrelated."""
    return np.maximum(containment_of(chances) + meaning_of(chances) - 1, 0)


def questions(pairs: Sequence[Worded], found: Candidates) -> list[Question]:
    return [
        Question(pairs[link].a, (i, j), pairs[link].b, (m, n))
        for link, (i, j, m, n) in zip(found.links.tolist(), found.spans.tolist(), strict=True)
    ]


def best(
    pairs: Sequence[Worded], found: Candidates, chances: Floats, depth: int, veto: Veto | None
) -> Ints:
    """The best first, while no word is in more than `depth` pairs with one other document.

    So where two sentences retell a long one, each of its clauses goes to one of them.
    """
    worth = chances @ WORTH - (found.spans @ [-1, 1, -1, 1]) * FOR_A_WORD
    last = np.array([renumbered(*own) for own in questions(pairs, found)], bool)
    order = np.lexsort((-worth, last, score_of(chances) < THRESHOLD))
    order = order[containment_of(chances)[order] >= HOPELESS]
    # For each sentence and other document, the words in at least one pair, two pairs, and so on.
    taken: dict[Hashable, list[int]] = defaultdict(lambda: [0] * depth)
    kept, rows = [], zip(found.links[order].tolist(), found.spans[order].tolist(), strict=True)
    for k, (link, (i, j, m, n)) in zip(order.tolist(), rows, strict=True):
        pair, x, y = pairs[link], span_mask(i, j), span_mask(m, n)
        left, right = map(taken.__getitem__, pair.seats)
        if x & left[-1] or y & right[-1]:
            continue
        if not (veto and veto(pair.a, (i, j), pair.b, (m, n))):
            kept.append(k)
            for layers, words in (left, x), (right, y):
                for layer, before in enumerate(layers):
                    layers[layer], words = before | words, before & words
    return np.array(kept, np.int64)


def _label(x: int, y: int) -> str:
    """Unlike kinds have that of neither."""
    return "X" if x != y else LABELS.get(KINDS[x], KINDS[x])
