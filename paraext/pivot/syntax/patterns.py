"""Constituents with slots in place of some of their parts, such as "the [NN,1] of [NP,2]"."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from paraext.pivot.syntax.constituency import Node
from paraext.text.tokens import is_word

PHRASE_LABELS = frozenset(["NP", "VP", "PP", "S", "SBAR", "ADJP"])
SLOT_LABELS = PHRASE_LABELS | {"NN", "NNS", "NNP", "JJ"}
PRONOUN_TAGS = frozenset(["PRP", "PRP$", "DT", "EX", "WP", "WDT"])
MAX_WORDS = 15  # Of a pattern's constituent.
MAX_FIXED_WORDS = 4  # Those that stay outside its slots.
SLOT = re.compile(r"\[([A-Z]+),([12])\]")


class Constituent(NamedTuple):
    """A labelled span of words."""

    start: int
    end: int
    label: str

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


class Pattern(NamedTuple):
    """A constituent with one or two of its parts as slots, in the order of the sentence."""

    whole: Constituent
    slots: tuple[Constituent, ...]

    def text(self, forms: Sequence[str]) -> str | None:
        """Write the pattern out. Gives None where too many words, or any punctuation, stay."""
        start, end = self.whole.start, self.whole.end
        fixed: list[str] = []
        tokens: list[str] = []
        for number, slot in enumerate(self.slots, 1):
            fixed += forms[start : slot.start]
            tokens += *forms[start : slot.start], f"[{slot.label},{number}]"
            start = slot.end
        fixed += forms[start:end]
        if len(fixed) > MAX_FIXED_WORDS or not all(form == "'" or is_word(form) for form in fixed):
            return None
        return " ".join([*tokens, *forms[start:end]])


class PatternPair(NamedTuple):
    """A pattern and its translation, whose slots are `crossed` if they are in the other order."""

    whole: Constituent
    text: str
    translated_whole: Constituent
    translation: str
    crossed: bool


def patterns_of(top: Node, forms: Sequence[str]) -> list[tuple[Pattern, str]]:
    """List the patterns of a sentence's tree, each with its text."""
    patterns: list[Pattern] = []
    _gather(top, patterns)
    return [(pattern, text) for pattern in dict.fromkeys(patterns) if (text := pattern.text(forms))]


def _gather(node: Node, patterns: list[Pattern]) -> list[Constituent]:
    """Add the patterns at the node and below it, and return what can fill a slot there."""
    fillers = [filler for child in node.children for filler in _gather(child, patterns)]
    size = node.end - node.start
    last_label = node.children[-1].label if node.children else ""
    if last_label == "POS":  # The treebank counts the 's as a part of its owner.
        if size > 1:
            fillers.append(Constituent(node.start, node.end - 1, node.label))
        return fillers
    whole = Constituent(node.start, node.end, node.label)
    if node.label in PHRASE_LABELS and 1 < size <= MAX_WORDS:
        slots = [filler for filler in dict.fromkeys(fillers) if filler.end - filler.start < size]
        least = size - MAX_FIXED_WORDS
        patterns += (Pattern(whole, (slot,)) for slot in slots if slot.end - slot.start >= least)
        patterns += (
            Pattern(whole, (a, b))
            for a, b in combinations(sorted(slots), 2)
            if a.end <= b.start and a.end - a.start + b.end - b.start >= least
        )
    is_pronoun = size == 1 and last_label in PRONOUN_TAGS
    if node.label in SLOT_LABELS and not is_pronoun:
        fillers.append(whole)
    return fillers


def translate_patterns(
    patterns: Sequence[tuple[Pattern, str]], links: Sequence[Sequence[int]], forms: Sequence[str]
) -> Iterator[PatternPair]:
    """Translate the patterns whose parts all agree with the word links to these `forms`.

    A translation also counts with an unlinked word before it, as articles often are.
    """
    images: dict[Constituent, Constituent | None] = {}
    linked = {j for _, j in links}
    for (whole, slots), text in patterns:
        for part in whole, *slots:
            if part not in images:
                images[part] = _image(part, links)
        whole_image = images[whole]
        slot_images = [image for slot in slots if (image := images[slot])]
        if not whole_image or len(slot_images) < len(slots):
            continue
        ordered = tuple(sorted(slot_images))
        crossed = ordered[0] != slot_images[0]
        starts = [whole_image.start]
        if whole_image.start > 0 and whole_image.start - 1 not in linked:
            starts.append(whole_image.start - 1)
        for start in starts:
            pattern = Pattern(Constituent(start, whole_image.end, whole_image.label), ordered)
            if translation := pattern.text(forms):
                yield PatternPair(whole, text, pattern.whole, translation, crossed)


def _image(part: Constituent, links: Sequence[Sequence[int]]) -> Constituent | None:
    """Find the span that a part links to, unless a word there links to one outside the part."""
    start, end, label = part
    partners = [j for i, j in links if start <= i < end]
    if not partners:
        return None
    low, high = min(partners), max(partners)
    inside = sum(low <= j <= high for _, j in links)
    return Constituent(low, high + 1, label) if inside == len(partners) else None


def swap_slots(text: str) -> str:
    """Exchange the numbers of a pattern's two slots."""
    return SLOT.sub(lambda slot: f"[{slot[1]},{3 - int(slot[2])}]", text)
