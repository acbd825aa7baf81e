"""The paper's two sets of labels, and what to do when labellers differ."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from paraext.base.errors import InputError

STRICT = "paraphrases"
SPELLINGS = {"paraphrase": STRICT, "containments": "containment"}
TYPED_LABEL = re.compile(r"(?:([0-9])(?:[.,]0+)?)?\W*([a-z]*)[.)]?")


class Scheme(NamedTuple):
    """A set of labels, closest first. All but the last collapse into "is a paraphrase"."""

    kind: str
    labels: tuple[str, ...]

    def parse(self, typed: str) -> str:
        """Read a label from its name, its number in the paper, or both.

        >>> SENTENCES.parse(" Paraphrase"), SENTENCES.parse("3"), FRAGMENTS.parse("3")
        ('paraphrases', 'related', 'irrelevant')
        """
        names = {str(number): label for number, label in enumerate(self.labels, 1)}
        names |= SPELLINGS | dict.fromkeys(("unrelated", "irrelevant"), self.labels[-1])
        match = TYPED_LABEL.fullmatch(unicodedata.normalize("NFKC", typed).strip().lower())
        parts = match.groups() if match else ()
        meant = {names.get(part, part) for part in parts if part}
        if len(meant) != 1 or not meant <= set(self.labels) or "?" in typed:
            known = ", ".join(f"{label} ({number})" for number, label in enumerate(self.labels, 1))
            raise InputError(f"unknown label {typed!r:.60}; the labels of {self.kind} are {known}")
        return meant.pop()

    def is_positive(self, label: str) -> bool:
        """Say whether a label counts as a paraphrase."""
        return label != self.labels[-1]

    def settle(self, votes: Sequence[str]) -> str | None:
        """Settle the labellers' votes on one label, or return None for a tie.

        The majority decides paraphrase or not. Among the winners the commonest label stands, or on
        a tie the furthest.
        """
        positive_votes = [label for label in votes if self.is_positive(label)]
        if 2 * len(positive_votes) == len(votes):
            return None
        if 2 * len(positive_votes) < len(votes):
            return self.labels[-1]
        return max(reversed(self.labels), key=positive_votes.count)


SENTENCES = Scheme("sentences", (STRICT, "containment", "related", "unrelated"))
FRAGMENTS = Scheme("fragments", (STRICT, "related", "irrelevant"))


def kappa(a: Sequence[Hashable], b: Sequence[Hashable]) -> float | None:
    """Compute Cohen's kappa, or None where chance alone explains full agreement."""
    counts_a, counts_b = Counter(a), Counter(b)
    chance = sum(count * counts_b[label] for label, count in counts_a.items())
    agreed = len(a) * sum(label_a == label_b for label_a, label_b in zip(a, b, strict=True))
    return (agreed - chance) / (len(a) ** 2 - chance) if chance < len(a) ** 2 else None
