"""What the word links alone say of two spans."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from paraext import _spans
from paraext.base.arrays import Floats, Ints
from paraext.base.weights import Features
from paraext.model.sentences import Sentence
from paraext.text.tokens import is_content, is_word
from paraext.words.links import Worded
from paraext.words.vec import same_stems, with_names

NO_VECTORS: Floats = np.empty((0, 0), np.float32)
MOST_LEAKAGE = 2.5
IF_PARALLEL = (
    "leakage",
    "likeness of the spans",
    "first words linked",
    "last words linked",
    *(f"{kind} without a partner, {side}" for kind in ("words", "stop words") for side in "ab"),
)


class Grid(NamedTuple):
    """For each two words of a pair: the chance of a link, their likeness, and equal stems."""

    pair: Worded
    values: Floats

    def measure(self, spans: Ints) -> Floats:
        """A row for `features`, from each row of two spans' starts and ends."""
        a, b, links, _ = self.pair
        vectors = NO_VECTORS, NO_VECTORS
        if not (links.cosines is None or a.word_vectors is None or b.word_vectors is None):
            vectors = a.word_vectors, b.word_vectors
        measured = _spans.measure(spans, self.values, _kinds(a), _kinds(b), *vectors)
        # Where the sentences say the same throughout, words in the same place can be trusted to.
        parallel = min(self.values[0].sum() / max(self.values[0].shape), 1)
        return np.concatenate([np.full((len(spans), 1), parallel, np.float32), measured], axis=1)


def grid(pair: Worded) -> Grid:
    a, b, links, _ = pair
    values = np.empty((3, len(a.words), len(b.words)), np.float32)
    values[0], values[2] = pair.chances, same_stems(a, b)
    if links.cosines is None:
        np.maximum(values[0], values[2], out=values[1])
    else:
        with_names(np.maximum(links.cosines, 0, out=values[1]), a, b)
    return Grid(pair, values)


def features(measured: Floats) -> Features:
    """One that ends in ", a" or ", b" is of that side."""
    parallel, leakage, pooled, first, last, *rest = measured.T
    found = {
        "parallel": parallel,
        "leakage": np.minimum(leakage, MOST_LEAKAGE),
        "likeness of the spans": pooled,
        "first words linked": first,
        "last words linked": last,
    }
    sides = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    for name, own, other in zip("ab", sides, sides[::-1], strict=True):
        count, unlinked, likeness, least, same, stranger, stops = own
        found |= {
            f"length, {name}": np.log1p(count),
            f"surplus, {name}": np.log1p(np.maximum(count - other[0], 0)),
            f"words without a partner, {name}": np.log1p(unlinked),
            f"share without a partner, {name}": (unlinked + 0.1) / (count + 0.2),
            f"likeness, {name}": (likeness + 0.05) / (count + 0.1),
            f"least likeness, {name}": least,
            f"same words, {name}": same / (count + 0.1),
            f"other name, {name}": stranger,
            f"stop words without a partner, {name}": np.log1p(stops),
        }
    return found | {f"if parallel: {name}": found[name] * parallel for name in IF_PARALLEL}


def _kinds(sentence: Sentence) -> Floats:
    named = (index > 0 and word[:1].isupper() for index, word in enumerate(sentence.words))
    return np.frombuffer(b"".join(map(_kind, sentence.forms, named)), np.float32).reshape(-1, 3)


@lru_cache(maxsize=1 << 16)
def _kind(form: str, capital: bool) -> bytes:
    content = is_content(form)
    return np.array([content, is_word(form) and not content, content and capital], "f4").tobytes()
