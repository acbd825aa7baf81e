"""Rules with slots: what is counted for them, and their scores."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Ints
from paraext.pivot.building.soundness import is_sound
from paraext.pivot.phrases import word_hash
from paraext.pivot.store import RuleRow
from paraext.pivot.syntax.patterns import crossed

LEAST = 0.5  # The support of a rule.
DOUBT = 2  # Sightings that are added to a pattern's own, so that a rare rule scores less.
# The lowest scores. Word aligners miss most changes of order, so such rules score less.
PARALLEL, CROSSED = 0.15, 0.03
_hash = word_hash.__wrapped__  # Patterns would only crowd its cache.


class Seen(NamedTuple):
    """`rows` has a pattern's hash, its pivot's and whether they cross. `hashes` go with `texts`."""

    rows: Ints
    hashes: Ints
    texts: list[str]

    @classmethod
    def of(cls, sightings: Sequence[tuple[str, str, bool]]) -> "Seen":
        hashes = {text: _hash(text) for text in dict.fromkeys(own[0] for own in sightings)}
        rows = [(hashes[text], _hash(pivot), crosses) for text, pivot, crosses in sightings]
        numbers = np.fromiter(hashes.values(), np.int64, len(hashes))
        return cls(np.array(rows, np.int64).reshape(-1, 3).T, numbers, list(hashes))


def keyed(label: str, text: str) -> str:
    return f"{label} {text}"


def chosen(pairs: Iterable[tuple[str, str, bool, float, int, int]]) -> Iterator[RuleRow]:
    """The score is the geometric mean of the two directions' probabilities."""
    for first, second, crosses, support, *counts in pairs:
        (label, phrase), (_, paraphrase) = first.split(" ", 1), second.split(" ", 1)
        score = support / sqrt((counts[0] + DOUBT) * (counts[1] + DOUBT))
        least = CROSSED if crosses else PARALLEL
        if score >= least and is_sound(label, phrase, paraphrase, crosses):
            other = crossed(paraphrase) if crosses else paraphrase
            yield phrase, other, label, round(score, 6), support
