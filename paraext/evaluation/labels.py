"""The paper's two sets of labels, and what to do when labellers differ."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from paraext.base.errors import InputError

STRICT = "paraphrases"
SPELLINGS = {"paraphrase": STRICT, "containments": "containment"}
TYPED = re.compile(r"(?:([0-9])(?:[.,]0+)?)?\W*([a-z]*)[.)]?")


class Scheme(NamedTuple):
    """Labels from closest to furthest. All but the last collapse into "is a paraphrase"."""

    kind: str
    labels: tuple[str, ...]

    def parse(self, typed: str) -> str:
        """A label from its name, its number in the paper, or both.

        >>> SENTENCES.parse(" Paraphrase"), SENTENCES.parse("3"), FRAGMENTS.parse("3")
        ('paraphrases', 'related', 'irrelevant')
        """
        names = {str(number): label for number, label in enumerate(self.labels, 1)}
        names |= SPELLINGS | dict.fromkeys(("unrelated", "irrelevant"), self.labels[-1])
        match = TYPED.fullmatch(unicodedata.normalize("NFKC", typed).strip().lower())
        meant = {names.get(part, part) for part in match.groups() if part} if match else set()
        if len(meant) != 1 or not meant <= set(self.labels) or "?" in typed:
            known = ", ".join(f"{label} ({n})" for n, label in enumerate(self.labels, 1))
            raise InputError(f"unknown label {typed!r:.60}; the labels of {self.kind} are {known}")
        return meant.pop()

    def positive(self, label: str) -> bool:
        return label != self.labels[-1]

    def settle(self, votes: Sequence[str]) -> str | None:
        """The majority decides paraphrase or not, and None is a tie.

        Among the winners the commonest label stands, or on a tie the furthest.
        """
        ayes = [label for label in votes if self.positive(label)]
        if 2 * len(ayes) == len(votes):
            return None
        if 2 * len(ayes) < len(votes):
            return self.labels[-1]
        return max(reversed(self.labels), key=ayes.count)


SENTENCES = Scheme("sentences", (STRICT, "containment", "related", "unrelated"))
FRAGMENTS = Scheme("fragments", (STRICT, "related", "irrelevant"))


def kappa(a: Sequence[Hashable], b: Sequence[Hashable]) -> float | None:
    """Cohen's kappa, or None where chance alone explains full agreement."""
    first, second = Counter(a), Counter(b)
    chance = sum(count * second[label] for label, count in first.items())
    agreed = len(a) * sum(x == y for x, y in zip(a, b, strict=True))
    return (agreed - chance) / (len(a) ** 2 - chance) if chance < len(a) ** 2 else None
