"""Many pairs of sentences with their word links, as the arrays that the kernels take."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints, starts_of
from paraext.base.errors import InputError
from paraext.words.links import AlignedPair
from paraext.words.table import PairTable


class Arrays(NamedTuple):
    """The words and word links of many pairs, as the kernels take them.

    `words` and `bounds` are a `PairTable`'s. Each pair has a matrix of `chances` and one of
    `cosines` (words of a × words of b), which lie flat from its `cell_starts`. `cosines` is empty
    if the aligner gives none.
    """

    words: Ints
    bounds: Ints
    cell_starts: Ints
    chances: Floats
    cosines: Floats

    def part(self, pairs: slice) -> "Arrays":
        """Take a slice of the pairs. The words and the matrices are shared."""
        return self._replace(bounds=self.bounds[pairs], cell_starts=self.cell_starts[pairs])


class AlignedPairs:
    """A list of pairs with their word links. Its arrays are made when first needed."""

    def __init__(self, pairs: Sequence[AlignedPair]) -> None:
        self._pairs = pairs

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[AlignedPair]:
        return iter(self._pairs)

    def __getitem__(self, index: int) -> AlignedPair:
        return self._pairs[index]

    @cached_property
    def table(self) -> PairTable:
        """The words of all pairs."""
        return PairTable([(pair.a, pair.b) for pair in self])

    @cached_property
    def arrays(self) -> Arrays:
        """The words and word links of all pairs."""
        cosines = [pair.links.cosines for pair in self if pair.links.cosines is not None]
        return Arrays(
            self.table.words,
            self.table.bounds,
            starts_of(self.table.lengths.prod(1)),
            self._end_to_end([pair.chances for pair in self]),
            self._end_to_end(cosines if len(cosines) == len(self) else []),
        )

    @property
    def vectors(self) -> Floats:
        """The word vectors that the cosines are from: words × width, or words × 0."""
        if len(self.arrays.cosines):
            return self.table.vectors
        return np.empty((len(self.table.words), 0), np.float32)

    @cached_property
    def rival_sets(self) -> tuple[Ints, Ints]:
        """The rival set of each pair's two sentences (pairs × 2), and where each set's words start.

        A rival set is the links of one sentence into one other document, which compete for that
        sentence's words. The words of all sets lie end to end.
        """
        numbers: dict[Hashable, int] = {}
        sets = [numbers.setdefault(key, len(numbers)) for pair in self for key in pair.rival_keys]
        sizes = np.zeros(len(numbers), np.int64)
        np.maximum.at(sizes, sets, self.table.lengths.ravel())
        return np.array(sets, np.int64).reshape(-1, 2), starts_of(sizes)

    def _end_to_end(self, matrices: list[Floats]) -> Floats:
        """Flatten one matrix for each pair into one array, after checking their shapes."""
        if not matrices:
            return np.empty(0, np.float32)
        if [list(matrix.shape) for matrix in matrices] != self.table.lengths.tolist():
            raise InputError("the aligner's matrices need a row and a column for each word")
        return np.concatenate(matrices, axis=None, dtype=np.float32)
