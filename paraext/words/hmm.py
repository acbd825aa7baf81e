"""A trained word model, in GIZA++'s place: linking words with it, saving it and loading it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path

import numpy as np

from paraext import _hmm
from paraext.base import simd
from paraext.base.arrays import Floats, Ids, Ints
from paraext.base.errors import InputError
from paraext.files.reading import place
from paraext.files.writing import replacing
from paraext.text.tokens import BEFORE_NOT
from paraext.words.bitext import Bitext, Numbering, WordPair
from paraext.words.links import WordLinks

FORMAT_VERSION = 2
JUMPS = 15
STAY = 0.2
THRESHOLD = 0.55  # The kernel has room for the links of any threshold from 0.25 up.
# The kernel's flags for what it adds to the links that both directions agree on.
BY_POSTERIOR, GROW, FINAL, FINAL_AND, UNION = -1, 1, 2, 4, 8
SYMMETRISATIONS = {
    "posterior": BY_POSTERIOR,
    "intersection": 0,
    "union": UNION,
    "grow-diag": GROW,
    "grow-diag-final": GROW | FINAL,
    "grow-diag-final-and": GROW | FINAL_AND,
}


@dataclass(frozen=True, eq=False)
class WordModel:
    """A trained HMM word aligner, for both directions.

    The arrays are those of `_hmm.decode`, and their last word stands for any unknown one. `lexicon`
    is entries × 2, in compressed `rows` with `columns`. `unlinked` and `frequencies` are words × 2,
    and `jumps` is 2 × (JUMPS + 1). A model of `format_version` 1 knows "ca" and "wo" as "can" and
    "will", wherever they stand.
    """

    vocabulary: dict[str, int]
    rows: Ints
    columns: Ids
    lexicon: Floats
    unlinked: Floats
    frequencies: Floats
    jumps: Floats
    format_version: int = FORMAT_VERSION

    def numbering(self) -> Numbering:
        """Make a map from words to this model's ids."""
        return Numbering(self.vocabulary, BEFORE_NOT if self.format_version == 1 else {})

    def decode(
        self, bitext: Bitext, symmetrisation: str
    ) -> tuple[Ints, Floats, Ints, Floats, Floats]:
        """Link the words of a bitext, as flat arrays.

        Returns the links (k × 2), their probabilities, where each pair's links start, and the
        associations of the words of each side.
        """
        tables = self.lexicon, self.unlinked, self.frequencies, self.jumps
        options = STAY, THRESHOLD, SYMMETRISATIONS[symmetrisation], simd.AVX2
        return _hmm.decode(*bitext, self.rows, self.columns, *tables, *options)

    def link(self, pairs: Iterable[WordPair], symmetrisation: str = "posterior") -> list[WordLinks]:
        """Link the words of each pair (Regneri & Wang, section 5.2, step 1)."""
        bitext = self.numbering().bitext(pairs)
        links, scores, starts, a_associations, b_associations = self.decode(bitext, symmetrisation)
        slices = (_slices(edges) for edges in (starts, bitext.a_starts, bitext.b_starts))
        return [
            WordLinks(links[of_pair], scores[of_pair], a_associations[a], b_associations[b])
            for of_pair, a, b in zip(*slices, strict=True)
        ]

    def save(self, path: Path) -> None:
        """Write the model as a compressed NumPy archive."""
        arrays = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        arrays["vocabulary"] = np.frombuffer(json.dumps(list(self.vocabulary)).encode(), np.uint8)
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> "WordModel":
        """Read and check a model that `save` wrote."""
        try:
            with np.load(path) as stored:
                arrays = dict(stored)
            arrays["format_version"] = int(arrays["format_version"])
            if arrays["format_version"] > FORMAT_VERSION:
                raise ValueError("it has a newer format; upgrade paraext")
            words = json.loads(arrays.pop("vocabulary").tobytes())
            model = cls({word: number for number, word in enumerate(words)}, **arrays)
            model._check()
        except Exception as error:  # A damaged archive raises nearly any kind.
            cause = "it is another kind of file" if "pickle" in str(error) else error
            raise InputError(f"{place(path)}: cannot be read as a word model: {cause}") from None
        return model

    def _check(self) -> None:
        """Check the arrays' shapes, types and ranges, which the kernel trusts."""
        words = len(self.vocabulary) + 1
        entries = len(self.columns)
        tables = self.lexicon, self.unlinked, self.frequencies, self.jumps
        if not (
            [table.shape for table in tables]
            == [(entries, 2), (words, 2), (words, 2), (2, JUMPS + 1)]
            and (self.rows.dtype, self.columns.dtype) == (np.dtype(np.int64), np.dtype(np.int32))
            and self.columns.ndim == 1
            and all(table.dtype == np.float32 and table.flags.c_contiguous for table in tables)
            and all(((table >= 0) & (table <= 1)).all() for table in tables)
            and self.rows.shape == (words + 1,)
            and (np.diff(self.rows, prepend=0, append=entries) >= 0).all()
        ):
            raise ValueError("its arrays do not fit together")


def _slices(starts: Ints) -> Sequence[slice]:
    return [slice(start, end) for start, end in pairwise(starts.tolist())]
