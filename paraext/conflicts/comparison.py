"""Many pairs of spans as one array of words, each with its partner on the other side."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints, ranges, starts_of, unit_rows
from paraext.conflicts.words import NOTHING, ParsedWords, Trait
from paraext.words.aligned import AlignedPairs

LEAST_CHANCE = 0.3  # Of a word link that counts.
MOST_NEW_SHARE, MOST_NEW_WORDS = 0.4, 2  # Of either side, and of both. One limit will do.
OPENING, CLOSING = 1, 2  # What a side's two edge rows have for a stem.


class LinkedWords(NamedTuple):
    """The word links of all pairs, those of each from its `starts`.

    `words` has indices into the pairs' table (links × 2).
    """

    words: Ints
    chances: Floats
    starts: Ints

    @classmethod
    def of(cls, pairs: AlignedPairs) -> "LinkedWords":
        arrays = pairs.arrays
        cells = np.flatnonzero(arrays.chances > LEAST_CHANCE)
        starts = np.searchsorted(cells, arrays.cell_starts)
        pair_of = np.repeat(np.arange(len(pairs)), np.diff(starts))
        places = np.divmod(cells - arrays.cell_starts[pair_of], pairs.table.lengths[pair_of, 1])
        words = np.stack(places, 1) + arrays.bounds[pair_of][:, ::2]
        return cls(words, arrays.chances[cells], starts)


class Comparison:
    """The compared words of many pairs of spans, a row for each.

    Pair k has the sides 2k and 2k + 1. Each side lies from its `starts`, between two edge rows,
    which are partners of the other side's. So every word has a row before and after it. The last
    row is for NOTHING, and so is a missing partner. A word whose governor is outside its side has
    the opening edge for one.

    `word` has each row's index among the `words`, and `spans` each side's start and end there.
    """

    def __init__(self, words: ParsedWords, linked: LinkedWords, links: Ints, spans: Ints) -> None:
        self.words, self.links = words, links
        self.spans = (words.table.bounds[links][:, [0, 0, 2, 2]] + spans).reshape(-1, 2)
        firsts, ends = words.ranks[self.spans].T
        self.sizes = ends - firsts
        self.starts = starts_of(self.sizes + 2)
        self._shifts = self.starts[:-1] + 1 - firsts
        self.side = np.append(np.repeat(np.arange(len(firsts)), self.sizes + 2), NOTHING)
        self.word = np.full(len(self.side), NOTHING)
        rows = ranges(self.starts[:-1] + 1, self.sizes)
        self.word[rows] = words.compared[ranges(firsts, self.sizes)]
        self.is_edge = self.word == NOTHING

        self.traits, self.roles = words.traits[self.word], words.roles[self.word]
        self.stems = words.stems[self.word]
        self.stems[self.starts[:-1]], self.stems[self.starts[1:] - 1] = OPENING, CLOSING
        governors = self.row_of(self.side, words.governors[self.word])
        self.governors = np.where(governors == NOTHING, self.starts[self.side], governors)
        self.partners = np.full(len(self.side), NOTHING)
        self.strengths = np.zeros(len(self.side), np.float32)
        self._follow_links(linked)
        self.count_here, self.count_there = self._count_stems()
        self.is_linked = self.partners != NOTHING
        self.is_copied = self.is_linked & (self.stems == self.stems[self.partners])

    def have(self, traits: Trait) -> Bools:
        """Tell whether each row has any of the traits."""
        return np.asarray(self.traits & traits.value != 0)

    def row_of(self, sides: Ints, words: Ints) -> Ints:
        """Find each word's row on its side, or NOTHING if it has none there."""
        is_inside = (self.spans[sides, 0] <= words) & (words < self.spans[sides, 1])
        has_row = is_inside & (self.words.traits[words] & Trait.COMPARED.value != 0)
        return np.where(has_row, self.words.ranks[words] + self._shifts[sides], NOTHING)

    def row_edges(self, rows: Ints, spans: Ints) -> Ints:
        """Turn spans of words (n × 4), around two rows each (n × 2), into spans of rows."""
        sides = self.side[rows].repeat(2, axis=1)
        edges = self.words.ranks[spans] + self._shifts[sides]
        return np.asarray(np.clip(edges, self.starts[sides] + 1, self.starts[sides + 1] - 1))

    def word_spans(self, firsts: Ints, lasts: Ints) -> Ints:
        """Give the spans of words (n × 4) that run from two rows each to two others (n × 2)."""
        return np.stack([self.word[firsts], self.word[lasts] + 1], 2).reshape(-1, 4)

    def correspond(self, rows: Ints, others: Ints) -> Bools:
        """Tell whether each two rows are linked, or have one stem."""
        are_linked = (self.partners[rows] == others) | (self.partners[others] == rows)
        are_rows = (rows != NOTHING) & (others != NOTHING)
        return np.asarray(are_rows & (are_linked | (self.stems[rows] == self.stems[others])))

    def count_by_side(self, marked: Bools) -> Ints:
        """Count the marked rows of each side."""
        return np.diff(starts_of(marked)[self.starts])

    def count_new_words(self) -> tuple[Ints, Ints]:
        """Count each side's content words that have no link, and all its content words."""
        is_content = self.have(Trait.CONTENT)
        return self.count_by_side(is_content & ~self.is_linked), self.count_by_side(is_content)

    def close_pairs(self) -> Ints:
        """Find the pairs in which most of one side is linked. The others tell different things."""
        new, content = self.count_new_words()
        is_covered = (new <= MOST_NEW_SHARE * (content + 1)).reshape(-1, 2).any(1)
        return np.flatnonzero(is_covered | (new <= MOST_NEW_WORDS).reshape(-1, 2).all(1))

    def cosines(self, rows: Ints) -> Floats:
        """Compare the vectors of each two rows (n × 2)."""
        first, second = self.words.vectors[self.word[rows].T]
        return np.asarray(np.einsum("ij,ij->i", first, second))

    @cached_property
    def likeness(self) -> Floats:
        """For each pair, the cosine of its sides: of the sums of their content words' vectors."""
        rows = np.flatnonzero(self.have(Trait.CONTENT))
        starts = np.searchsorted(rows, self.starts)
        vectors = self.words.vectors[np.append(self.word[rows], NOTHING)]
        sums = unit_rows(np.add.reduceat(vectors, starts)[:-1] * (np.diff(starts) > 0)[:, None])
        return np.asarray(np.einsum("ij,ij->i", sums[::2], sums[1::2]))

    @cached_property
    def anchors(self) -> tuple[Ints, Ints]:
        """For each row, the nearest linked one before it, and the nearest after it."""
        previous, following = nearest(self.is_linked)
        return np.roll(previous, 1), np.roll(following, -1)

    def _follow_links(self, linked: LinkedWords) -> None:
        """Give each row the partner of its best link inside the pair."""
        counts = np.diff(linked.starts)[self.links]
        chosen = ranges(linked.starts[self.links], counts)
        sides = 2 * np.repeat(np.arange(len(counts)), counts)[:, None] + np.arange(2)
        rows = self.row_of(sides, linked.words[chosen])
        is_inside = (rows[:, 0] != NOTHING) & (rows[:, 1] != NOTHING)
        rows, chances = rows[is_inside], linked.chances[chosen[is_inside]]
        order = np.argsort(chances + np.equal(*self.stems[rows].T), kind="stable")
        self._link(rows[order], chances[order])
        for edges in self.starts[:-1], self.starts[1:] - 1:
            self._link(edges.reshape(-1, 2), 1)

    def _count_stems(self) -> tuple[Ints, Ints]:
        """Count each row's stem on its own side and on the other.

        A content word that each side has once is linked to itself, wherever it stands.
        """
        keys = self.stems + (self.side >> 1) * 0x1E3779B97F4A7C15
        order = np.argsort(keys)
        groups = np.empty(len(keys), np.int64)
        groups[order] = np.cumsum(keys[order] != np.roll(keys[order], 1))
        cells = 2 * groups + (self.side & 1)
        counts = np.bincount(cells, minlength=2 * len(keys) + 2)
        here, there = counts[cells], counts[cells ^ 1]
        members = np.empty(len(counts), np.int64)
        members[cells] = np.arange(len(keys))
        single = np.flatnonzero((here == 1) & (there == 1) & self.have(Trait.CONTENT))
        self.partners[single], self.strengths[single] = members[cells[single] ^ 1], 1
        return here, there

    def _link(self, rows: Ints, chances: Floats | float) -> None:
        """Make partners of each two rows. A later link replaces an earlier one."""
        for own, other in rows.T, rows.T[::-1]:
            self.partners[own], self.strengths[own] = other, chances


def nearest(marked: Bools) -> tuple[Ints, Ints]:
    """For each row, find the last marked one up to it and the first from it on, or the last row."""
    rows = np.arange(len(marked))
    previous = np.maximum.accumulate(np.where(marked, rows, NOTHING))
    following = np.minimum.accumulate(np.where(marked, rows, len(marked) - 1)[::-1])[::-1]
    return previous, following
