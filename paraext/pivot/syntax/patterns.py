"""Constituents with slots in place of some of their parts, such as "the [NN,1] of [NP,2]"."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from paraext.pivot.syntax.constituency import Node
from paraext.text.tokens import is_word

PHRASES = frozenset(["NP", "VP", "PP", "S", "SBAR", "ADJP"])
FILLERS = PHRASES | {"NN", "NNS", "NNP", "JJ"}
PRONOUNS = frozenset(["PRP", "PRP$", "DT", "EX", "WP", "WDT"])
LONGEST, MOST_WORDS = 15, 4  # The words of a constituent, and those that stay outside its slots.
SLOT = re.compile(r"\[([A-Z]+),([12])\]")


class Part(NamedTuple):
    start: int
    end: int
    label: str


class Pattern(NamedTuple):
    """The slots are in the order of the sentence."""

    whole: Part
    slots: tuple[Part, ...]

    def text(self, forms: Sequence[str]) -> str | None:
        """None where too many words, or any punctuation, would stay."""
        (start, end, _), words, parts = self.whole, list[str](), list[str]()
        for number, slot in enumerate(self.slots, 1):
            words += forms[start : slot.start]
            parts += *forms[start : slot.start], f"[{slot.label},{number}]"
            start = slot.end
        words += forms[start:end]
        if len(words) > MOST_WORDS or not all(own == "'" or is_word(own) for own in words):
            return None
        return " ".join([*parts, *forms[start:end]])


class Sighting(NamedTuple):
    """A pattern, and its translation, whose slots are `crossed` if they are in the other order."""

    whole: Part
    text: str
    theirs: Part
    translation: str
    crossed: bool


def patterns_of(top: Node, forms: Sequence[str]) -> list[tuple[Pattern, str]]:
    """With their texts."""
    found: list[Pattern] = []
    _gather(top, found)
    return [(own, text) for own in dict.fromkeys(found) if (text := own.text(forms))]


def _gather(node: Node, found: list[Pattern]) -> list[Part]:
    """Returns what can fill a slot, at the node or below it."""
    parts = [part for child in node.children for part in _gather(child, found)]
    start, end, last = node.start, node.end, node.children[-1].label if node.children else ""
    if last == "POS":  # The treebank counts the 's as a part of its owner.
        return [*parts, *[Part(start, end - 1, node.label)] * (end - start > 1)]
    whole, size = Part(start, end, node.label), end - start
    if node.label in PHRASES and 1 < size <= LONGEST:
        inner = [own for own in dict.fromkeys(parts) if own.end - own.start < size]
        least = size - MOST_WORDS
        found += (Pattern(whole, (own,)) for own in inner if own.end - own.start >= least)
        found += (
            Pattern(whole, (x, y))
            for x, y in combinations(sorted(inner), 2)
            if x.end <= y.start and x.end - x.start + y.end - y.start >= least
        )
    is_pronoun = size == 1 and last in PRONOUNS
    return [*parts, whole] if node.label in FILLERS and not is_pronoun else parts


def translated(
    patterns: Sequence[tuple[Pattern, str]], links: Sequence[Sequence[int]], forms: Sequence[str]
) -> Iterator[Sighting]:
    """The patterns whose parts all agree with the links to a translation of these `forms`.

    A translation also counts with an unlinked word before it, as articles often are.
    """
    images: dict[Part, Part | None] = {}
    linked = {j for _, j in links}
    for (whole, slots), text in patterns:
        for part in whole, *slots:
            if part not in images:
                images[part] = _image(part, links)
        theirs, inner = images[whole], [own for slot in slots if (own := images[slot])]
        if not theirs or len(inner) < len(slots):
            continue
        ordered, before = tuple(sorted(inner)), theirs.start - 1
        for start in (theirs.start, before)[: 1 + (before >= 0 and before not in linked)]:
            pattern = Pattern(Part(start, theirs.end, theirs.label), ordered)
            if translation := pattern.text(forms):
                yield Sighting(whole, text, pattern.whole, translation, ordered[0] != inner[0])


def _image(part: Part, links: Sequence[Sequence[int]]) -> Part | None:
    start, end, label = part
    if not (partners := [j for i, j in links if start <= i < end]):
        return None
    low, high = min(partners), max(partners)
    inside = sum(low <= j <= high for _, j in links)
    return Part(low, high + 1, label) if inside == len(partners) else None


def crossed(text: str) -> str:
    """With the numbers of its two slots exchanged."""
    return SLOT.sub(lambda slot: f"[{slot[1]},{3 - int(slot[2])}]", text)
