"""Which sentences of an old version became which of the new. It needs no model."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from paraext.matching.similarity import lexical
from paraext.matching.windows import windows
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.segments.bands import rising
from paraext.text.tokens import composed, is_word, tokenise

RIVALS, LONGEST = 3, 5
# The least share of words and pairs of words in common: for sentences that stand between the same
# neighbours, for ones that have moved, and for the only two left between their neighbours.
IN_PLACE, ELSEWHERE, ALONE = 0.35, 0.6, 0.15
JOINS = 0.4  # The share of its own that a further sentence must bring to a run.

Bag = Counter[str | tuple[str, str]]


class Match(NamedTuple):
    old: range
    new: range
    likeness: float = 1


def plain(text: str) -> str:
    """Its tokens, so that spacing or wrapping it anew is no change."""
    return " ".join(tokenise(composed(text)))


def matches(old: list[str], new: list[str]) -> tuple[list[Match], list[Match]]:
    """Those that keep their order, in that order, and those that have moved."""
    same = list(_identical(*([plain(text) for text in own] for own in (old, new))))
    left = _Leftovers(old, new, same)
    found = [*same, *left.alike()]
    in_order = _in_order(found)
    moved = [own for own in set(found).difference(in_order) if own.likeness >= ELSEWHERE]
    return sorted([*in_order, *left.lone(in_order, moved)], key=_corner), sorted(moved, key=_corner)


def _identical(old: list[str], new: list[str]) -> Iterator[Match]:
    """Copies of a sentence pair off by their neighbours, and else in their order."""
    pairs: dict[int, int] = {}
    for i, j, size in SequenceMatcher(None, old, new).get_matching_blocks():
        pairs |= {i + k: j + k for k in range(size)}
    taken, free = set(pairs.values()), defaultdict[str, deque[int]](deque)
    for j, text in enumerate(new):
        if j not in taken:
            free[text].append(j)
    for i, text in enumerate(old):
        if i in pairs or free[text]:
            j = pairs[i] if i in pairs else free[text].popleft()
            yield Match(range(i, i + 1), range(j, j + 1))


def _corner(match: Match) -> tuple[int, int]:
    return match.old.start, match.new.start


def _in_order(found: list[Match]) -> list[Match]:
    """The longest chain. Sure matches count twice, so that weak ones give way to them."""
    points = {
        (2 * own.old.start + k, 2 * own.new.start + k): own
        for own in found
        for k in range(1 + (own.likeness >= ELSEWHERE))
    }
    return list(dict.fromkeys(points[i, j] for i, j in rising([list(own) for own in points])))


class _Leftovers:
    """The sentences that are not in both versions, as bags of words and pairs of words."""

    def __init__(self, old: list[str], new: list[str], same: list[Match]) -> None:
        self._texts = old, new
        self._ends = Match(range(len(old), len(old)), range(len(new), len(new)))
        taken = [{own.old.start for own in same}, {own.new.start for own in same}]
        self._bags = [
            {k: _bag(text) for k, text in enumerate(texts) if k not in own}
            for texts, own in zip(self._texts, taken, strict=True)
        ]

    def alike(self) -> Iterator[Match]:
        """The best first, with no sentence in two."""
        grown = {self._grown(i, j) for i, j in self._rivals()}
        taken: tuple[set[int], set[int]] = set(), set()
        for own in sorted(
            grown, key=lambda m: (-m.likeness, abs(m.old.start - m.new.start), _corner(m))
        ):
            if (
                own.likeness >= IN_PLACE
                and taken[0].isdisjoint(own.old)
                and taken[1].isdisjoint(own.new)
            ):
                taken[0].update(own.old)
                taken[1].update(own.new)
                yield own

    def lone(self, in_order: list[Match], moved: list[Match]) -> Iterator[Match]:
        gone = {k for own in moved for k in own.old}, {k for own in moved for k in own.new}
        for before, after in pairwise([Match(range(0), range(0)), *in_order, self._ends]):
            old = [k for k in range(before.old.stop, after.old.start) if k not in gone[0]]
            new = [k for k in range(before.new.stop, after.new.start) if k not in gone[1]]
            if len(old) == len(new) == 1:
                own = self._match(range(old[0], old[0] + 1), range(new[0], new[0] + 1))
                if own.likeness >= ALONE:
                    yield own

    def _rivals(self) -> Iterator[tuple[int, int]]:
        """Each sentence with the few that are most like it."""
        old, new = map(list, self._bags)
        if not (old and new):
            return
        texts = [self._texts[side][k] for side, own in enumerate((old, new)) for k in own]
        compare = lexical(Batch.of(list(map(Sentence, texts))))
        for rows, columns, *_ in windows(compare, slice(0, len(old)), slice(len(old), len(texts))):
            block = compare(rows, columns)
            # Among equals, the nearer comes first.
            places = [np.arange(own.start, own.stop) for own in (rows, columns)]
            block -= 1e-4 * abs(
                np.subtract.outer(places[0] / len(old), (places[1] - len(old)) / len(new))
            )
            for axis in 0, 1:
                count = min(RIVALS, block.shape[axis])
                best = np.argpartition(-block, count - 1, axis).take(range(count), axis)
                for place in np.ndindex(best.shape):
                    i, j = (place[0], best[place]) if axis else (best[place], place[1])
                    yield old[rows.start + i], new[columns.start + j - len(old)]

    def _grown(self, i: int, j: int) -> Match:
        """With the neighbours that bring words which the other side has left over."""
        runs = [range(i, i + 1), range(j, j + 1)]
        while True:
            bags = [self._sum(side, run) for side, run in enumerate(runs)]
            offers = [
                ((bag & (bags[1 - side] - bags[side])).total() / bag.total(), side, k)
                for side, run in enumerate(runs)
                for k in (run.start - 1, run.stop)
                if len(run) < LONGEST and (bag := self._bags[side].get(k))
            ]
            share, side, k = max(offers, default=(0, 0, 0))
            if share < JOINS:
                return self._match(*runs)
            runs[side] = range(min(runs[side].start, k), max(runs[side].stop, k + 1))

    def _match(self, old: range, new: range) -> Match:
        x, y = self._sum(0, old), self._sum(1, new)
        return Match(old, new, 2 * (x & y).total() / max(x.total() + y.total(), 1))

    def _sum(self, side: int, run: range) -> Bag:
        return sum((self._bags[side][k] for k in run[1:]), self._bags[side][run[0]])


def _bag(text: str) -> Bag:
    words = list(filter(is_word, Sentence(text).stems)) or [plain(text)]
    return Counter(chain(words, pairwise(words)))
