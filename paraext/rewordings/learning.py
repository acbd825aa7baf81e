"""The words that a corpus puts in each other's place, as evidence for its own word links.

This is the bootstrapping that Regneri & Wang propose in their conclusion.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from paraext.model.sentences import Rewordings
from paraext.rewordings.counting import Counts, pooled
from paraext.rewordings.scoring import MIN_SCORE, scored

FEWEST_PLACES = 3


def learn_rewordings(of_groups: Iterable[Iterable[Counts]]) -> Rewordings:
    """Pool the counts of groups, and return the pairs of single words that reword each other."""
    counts = pooled(of_groups, FEWEST_PLACES)
    words = (pair for pair in counts if " " not in pair.a + pair.b)
    return frozenset((pair.a, pair.b) for pair, _ in scored(words, MIN_SCORE))


class RewordingIndex:
    """Finds the rewordings that can matter to a text, which are those with both words in it."""

    def __init__(self, rewordings: Rewordings) -> None:
        self._partners: dict[str, set[str]] = defaultdict(set)
        for a, b in rewordings:
            self._partners[a].add(b)

    def within(self, vocabulary: Collection[str]) -> Rewordings:
        forms = set(vocabulary)
        return frozenset(
            (a, b) for a in self._partners.keys() & forms for b in self._partners[a] & forms
        )
