"""Alignment of sequences of anything, by a function that scores two items."""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from paraext import _affine
from paraext.base.arrays import Floats, Ints, starts_of
from paraext.core.arguments import check_cost, numbered
from paraext.core.display import as_html, as_text
from paraext.core.matrices import Mode, gotoh, progressive

Scorer = Callable[[Any, Any], float]
Score = Scorer | Mapping[tuple[Any, Any], float]
MOST_SCORES = 400_000_000  # That are held at once, at 8 bytes each.


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Aligned `sequences`. It prints with a line for each, and a dash for a gap.

    `rows` is rows × sequences: an item's index in its sequence, or -1 for a gap.
    """

    score: float
    rows: Ints
    sequences: list[list[Any]] = field(kw_only=True)

    @property
    def items(self) -> list[tuple[Any, ...]]:
        """The rows with the items themselves, and None for a gap."""
        return [
            tuple(
                x[index] if index >= 0 else None
                for x, index in zip(self.sequences, row, strict=True)
            )
            for row in self.rows.tolist()
        ]

    def __str__(self) -> str:
        return as_text(self.sequences, self.rows)

    def __repr__(self) -> str:
        return f"{self._title}\n{as_text(self.sequences, self.rows, shorten=True)}"

    def _repr_html_(self) -> str:
        return as_html(self._title, self.sequences, self.rows)

    @property
    def _title(self) -> str:
        sizes = f"{len(self.sequences)} sequences in {len(self.rows):,} rows"
        return f"Alignment of {sizes}, with score {self.score:g}"


def align(
    sequences: Iterable[Iterable[Any]],
    *,
    score: Score | None = None,
    gap: float = 0.0,
    extend: float | None = None,
    free_ends: bool = False,
    local: bool = False,
) -> Alignment:
    """Align two or more sequences of anything: letters, words, tuples, objects.

    `score` says how well an item matches one of a later sequence, and -inf forbids the match. It is
    a function of the two, or a mapping from the pair in either order. By default equal items score
    1, and others 0. It is asked once for each distinct pair, so only that many scores are held.

    `extend` and `free_ends` are those of `needleman_wunsch`, and `local` aligns as `smith_waterman`
    does. Those three are for two sequences. More are aligned by `progressive`.

    >>> print(align(["the old man left".split(), "the man has left".split()]))
    the  old  man  -    left
    the  -    man  has  left
    """
    if isinstance(sequences, str | bytes | Mapping):
        raise ValueError(f"sequences must be a list of sequences, not a {type(sequences).__name__}")
    lists = list(map(list, sequences))
    if len(lists) < 2:
        raise ValueError(f"sequences must hold two or more, not {len(lists)}")
    if local and free_ends:
        raise ValueError("a local alignment has no end gaps; choose local or free_ends")
    if len(lists) > 2 and (local or free_ends or extend not in (None, gap)):
        raise ValueError(f"extend, free_ends and local are for two sequences, not {len(lists)}")
    check_cost(gap, "gap")
    items = _Items(lists, score)
    if len(lists) == 2:
        mode = Mode.LOCAL if local else Mode.FREE_ENDS if free_ends else Mode.GLOBAL
        return Alignment(*gotoh(*items.table_of_two(), gap, extend, mode), sequences=lists)
    return Alignment(*progressive(items.matrix(), list(map(len, lists)), gap), sequences=lists)


class _Items:
    """Sequences as the `ids` of their distinct items, with the means to score those."""

    def __init__(self, sequences: list[list[Any]], score: Score | None) -> None:
        numbers: dict[Hashable, int] = {}
        self._scorer = _scorer(score)
        try:
            self.ids = [numbered(sequence, numbers) for sequence in sequences]
        except TypeError:
            numbers.clear()
            self.ids = [numbered(map(_key_of, sequence), numbers) for sequence in sequences]
            self._scorer = self._scorer or operator.eq
        self._distinct = [key.item if isinstance(key, _Unhashable) else key for key in numbers]

    def table_of_two(self) -> tuple[Floats, tuple[Ints, Ints]]:
        """Score the distinct items of two sequences, and give the sequences as ids into that."""
        if not self._scorer:
            return np.empty((0, 0)), (self.ids[0], self.ids[1])
        (a, rows), (b, columns) = (np.unique(ids, return_inverse=True) for ids in self.ids)
        _check_size(len(a) * len(b), f"{len(a):,} and {len(b):,} distinct items")
        return self._scores(self._items_at(a), self._items_at(b)), (rows, columns)

    def matrix(self) -> Floats:
        """Score each item against those of the later sequences, with all laid end to end."""
        starts = starts_of(list(map(len, self.ids)))
        _check_size(int(starts[-1]) ** 2, f"{starts[-1]:,} items in more than two sequences")
        ids = np.concatenate(self.ids)
        if not self._scorer:
            return np.asarray(ids[:, None] == ids, np.float32)
        is_needed = np.zeros((len(self._distinct),) * 2, bool)
        for a, b in combinations(map(np.unique, self.ids), 2):
            is_needed[np.ix_(a, b)] = True
        table = np.zeros(is_needed.shape)
        for item, row, partners in zip(self._distinct, table, is_needed, strict=True):
            row[partners] = self._scores([item], self._items_at(np.flatnonzero(partners)))[0]
        return table[np.ix_(ids, ids)]

    def _items_at(self, ids: Ints) -> list[Any]:
        return [self._distinct[number] for number in ids.tolist()]

    def _scores(self, a: list[Any], b: list[Any]) -> Floats:
        assert self._scorer
        scores = _affine.score_all(self._scorer, a, b)
        if not (scores < np.inf).all():
            raise ValueError("score must give a number or -inf, and gave NaN or infinity")
        return scores


@dataclass(frozen=True, eq=False)
class _Unhashable:
    """Stands for an item that has no hash, and so counts as distinct from all others."""

    item: Any


def _key_of(item: Any) -> Hashable:
    try:
        hash(item)
    except TypeError:
        return _Unhashable(item)
    key: Hashable = item
    return key


def _scorer(score: Score | None) -> Scorer | None:
    if score is None or callable(score):
        return score
    if not hasattr(score, "keys"):  # Biopython's matrices are no `Mapping`.
        raise ValueError(f"score must be a function or a mapping, not {type(score).__name__}")
    return partial(_look_up, score, frozenset(score.keys()))


def _look_up(scores: Mapping[Any, float], pairs: frozenset[Any], a: Any, b: Any) -> float:
    try:
        return scores[(b, a) if (b, a) in pairs and (a, b) not in pairs else (a, b)]
    except LookupError:
        raise ValueError(
            f"score has no entry for {(a, b)!r}; a defaultdict gives all missing pairs one score"
        ) from None


def _check_size(scores: int, what: str) -> None:
    if scores > MOST_SCORES:
        raise ValueError(f"{what} need {scores:,} scores, and the limit is {MOST_SCORES:,}")
