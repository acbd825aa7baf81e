"""Which sentences of an old version became which of the new. It needs no model."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from paraext.model.sentences import Sentence
from paraext.segments.bands import longest_rising_chain
from paraext.text.tokens import compose_accents, is_word, tokenise

CANDIDATES = 3  # For each sentence, the most alike of the other version that are tried.
NEAREST = 2  # Of the sentences that have a term, so many on each side of its place are counted.
MAX_SENTENCES = 5  # On one side of a match.
# The least share of words and pairs of words in common: for sentences that stand between the same
# neighbours, for ones that have moved, and for the only two left between their neighbours.
MIN_IN_PLACE, MIN_MOVED, MIN_ALONE = 0.35, 0.6, 0.15
MIN_TO_JOIN = 0.4  # The share of its bag that a further sentence must bring to a match.

Bag = Counter[str | tuple[str, str]]  # Stems and pairs of stems.


class Match(NamedTuple):
    """Sentences of the old version, those that they became, and the share that both have."""

    old: range
    new: range
    similarity: float = 1


def normalise_spacing(text: str) -> str:
    """Join a text's tokens by spaces, so that spacing or wrapping it anew is no change."""
    return " ".join(tokenise(compose_accents(text)))


def match_versions(old: list[str], new: list[str]) -> tuple[list[Match], list[Match]]:
    """Match two versions' sentences. Returns the matches that keep their order, and the moved."""
    identical = list(
        _match_identical(list(map(normalise_spacing, old)), list(map(normalise_spacing, new)))
    )
    leftovers = _Leftovers(old, new, identical)
    matches = [*identical, *leftovers.match_similar()]
    in_order = _longest_chain(matches)
    moved = [match for match in set(matches).difference(in_order) if match.similarity >= MIN_MOVED]
    lone = leftovers.match_lone(in_order, moved)
    return sorted([*in_order, *lone], key=_starts), sorted(moved, key=_starts)


def _match_identical(old: list[str], new: list[str]) -> Iterator[Match]:
    """Match equal sentences. Copies pair off by their neighbours, and else in their order."""
    numbers = {text: number for number, text in enumerate(set(old) & set(new))}
    sequences = (
        [numbers.get(text, -side) for text in texts] for side, texts in ((1, old), (2, new))
    )
    partners: dict[int, int] = {}
    for i, j, size in Levenshtein.editops(*sequences).as_matching_blocks():
        partners |= {i + k: j + k for k in range(size)}
    taken = set(partners.values())
    free = defaultdict[str, deque[int]](deque)
    for j, text in enumerate(new):
        if j not in taken:
            free[text].append(j)
    for i, text in enumerate(old):
        if i in partners or free[text]:
            j = partners[i] if i in partners else free[text].popleft()
            yield Match(range(i, i + 1), range(j, j + 1))


def _starts(match: Match) -> tuple[int, int]:
    return match.old.start, match.new.start


def _best_first(match: Match) -> tuple[float, ...]:
    """Return a sort key that leaves no tie, since a set's order differs between processes."""
    distance = abs(match.old.start - match.new.start)
    return -match.similarity, distance, *_starts(match), match.old.stop, match.new.stop


def _longest_chain(matches: list[Match]) -> list[Match]:
    """Find the most matches that keep their order. Sure ones count twice, so weak ones give way."""
    match_at = {
        (2 * match.old.start + k, 2 * match.new.start + k): match
        for match in matches
        for k in range(2 if match.similarity >= MIN_MOVED else 1)
    }
    points = longest_rising_chain([list(point) for point in match_at])
    return list(dict.fromkeys(match_at[i, j] for i, j in points))


class _Leftovers:
    """The sentences that are not in both versions, as bags. Side 0 is the old, and 1 the new."""

    def __init__(self, old: list[str], new: list[str], identical: list[Match]) -> None:
        self._anchors = np.array(
            [(-1, -1), *map(_starts, _longest_chain(identical)), (len(old), len(new))]
        )
        self._end = Match(range(len(old), len(old)), range(len(new), len(new)))
        old_taken = {match.old.start for match in identical}
        new_taken = {match.new.start for match in identical}
        self._bags = [
            {k: _bag(text) for k, text in enumerate(texts) if k not in taken}
            for texts, taken in ((old, old_taken), (new, new_taken))
        ]

    def match_similar(self) -> Iterator[Match]:
        """Match greedily, the best first, with no sentence in two matches."""
        matches = {self._grow(i, j) for i, j in self._candidates()}
        old_taken: set[int] = set()
        new_taken: set[int] = set()
        for match in sorted(matches, key=_best_first):
            free = old_taken.isdisjoint(match.old) and new_taken.isdisjoint(match.new)
            if free and match.similarity >= MIN_IN_PLACE:
                old_taken.update(match.old)
                new_taken.update(match.new)
                yield match

    def match_lone(self, in_order: list[Match], moved: list[Match]) -> Iterator[Match]:
        """Match two sentences that are all that is left between two matches."""
        moved_from = {k for match in moved for k in match.old}
        moved_to = {k for match in moved for k in match.new}
        for before, after in pairwise([Match(range(0), range(0)), *in_order, self._end]):
            old = [k for k in range(before.old.stop, after.old.start) if k not in moved_from]
            new = [k for k in range(before.new.stop, after.new.start) if k not in moved_to]
            if len(old) == len(new) == 1:
                match = self._match(range(old[0], old[0] + 1), range(new[0], new[0] + 1))
                if match.similarity >= MIN_ALONE:
                    yield match

    def _candidates(self) -> Iterator[tuple[int, int]]:
        """Pair each sentence with the few of the other version that share most of its rare terms.

        Of the sentences with a common term, only those count that stand where the unchanged ones
        lead, which keeps time linear.
        """
        for side, (bags, other_bags) in enumerate([self._bags, self._bags[::-1]]):
            holders = defaultdict(list)
            for index, bag in other_bags.items():
                for term in bag:
                    holders[term].append(index)
            places = np.interp(list(bags), self._anchors[:, side], self._anchors[:, 1 - side])
            for (index, bag), place in zip(bags.items(), places.tolist(), strict=True):
                shared: dict[int, float] = defaultdict(float)
                for others in filter(None, map(holders.get, bag)):
                    first = max(min(bisect_left(others, place), len(others) - NEAREST) - NEAREST, 0)
                    for other in others[first : first + 2 * NEAREST]:
                        shared[other] += 1 / len(others)
                ranked = sorted(
                    (-weight, abs(other - place), other) for other, weight in shared.items()
                )
                for *_, other in ranked[:CANDIDATES]:
                    yield (other, index) if side else (index, other)

    def _grow(self, i: int, j: int) -> Match:
        """Extend a pair by the neighbours that bring words which the other side has left over."""
        spans = [range(i, i + 1), range(j, j + 1)]
        while True:
            bags = [self._bag_of(side, span) for side, span in enumerate(spans)]
            extensions = [
                ((bag & (bags[1 - side] - bags[side])).total() / bag.total(), side, k)
                for side, span in enumerate(spans)
                for k in (span.start - 1, span.stop)
                if len(span) < MAX_SENTENCES and (bag := self._bags[side].get(k))
            ]
            share, side, k = max(extensions, default=(0, 0, 0))
            if share < MIN_TO_JOIN:
                return self._match(*spans)
            spans[side] = range(min(spans[side].start, k), max(spans[side].stop, k + 1))

    def _match(self, old: range, new: range) -> Match:
        """Make a match, with the Dice coefficient of its two bags."""
        a, b = self._bag_of(0, old), self._bag_of(1, new)
        return Match(old, new, 2 * (a & b).total() / max(a.total() + b.total(), 1))

    def _bag_of(self, side: int, span: range) -> Bag:
        return sum((self._bags[side][k] for k in span[1:]), self._bags[side][span[0]])


def _bag(text: str) -> Bag:
    words = list(filter(is_word, Sentence(text).stems)) or [normalise_spacing(text)]
    return Counter(chain(words, pairwise(words)))
