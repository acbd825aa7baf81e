"""What a rewrite must leave alone: names, addresses and the like, and measures and directions."""

from collections.abc import Sequence

from paraext.model.sentences import Sentence, WordSpan
from paraext.pivot.rewrite.substitution import opens
from paraext.text.tokens import stem

OPENERS = frozenset("\"'([«*¿¡")
CLOSERS = frozenset([*"\"')]»*.,;:!?", "'s", "'d", "not", "will", "are", "am", "have"])
PAUSES = "—", "–", "--", "..", "…"
# Translations and vectors confuse the words of each set, and none can stand for another.
RIVALS = [
    frozenset(map(stem, words.split("/")))
    for words in """
    minute/hour/day/week/fortnight/month/year/decade/century yesterday/today/tonight/tomorrow
    hourly/daily/weekly/monthly/yearly morning/afternoon/evening spring/summer/autumn/winter
    north/south/east/west/northeast/northwest/southeast/southwest northern/southern/eastern/western
    breakfast/lunch/dinner red/orange/yellow/green/blue/purple/pink/brown/black/white
    inch/foot/yard/mile/metre/kilometre dollar/euro/pound/cent
    """.split()  # noqa: SIM905
]


def seams(sentence: Sentence) -> set[int]:
    """The places between two tokens of one whole, such as an address, "re-start" or "{name}".

    >>> sorted(seams(Sentence("(Ask @bob's well-fed dog.)")))
    [3, 6, 7]
    """
    forms, found = sentence.forms, set[int]()
    starts = [
        k
        for k, spaced in enumerate(sentence.spaced)
        if spaced or not k or forms[k].startswith(PAUSES) or forms[k - 1].startswith(PAUSES)
    ]
    for start, end in zip(starts, [*starts[1:], len(forms)], strict=False):
        while start < end and forms[start] in OPENERS:
            start += 1
        while start < end and forms[end - 1] in CLOSERS:
            end -= 1
        found.update(range(start + 1, end))
    return found


def names(sentence: Sentence, tags: Sequence[str] | None, span: WordSpan) -> tuple[str, ...]:
    return tuple(sentence.forms[k] for k in range(*span) if is_name(sentence, tags, k))


def is_name(sentence: Sentence, tags: Sequence[str] | None, at: int) -> bool:
    word = sentence.words[at]
    if opens(sentence, at) or sentence.text.isupper():
        return word == "I" or bool(tags and tags[at].startswith("NNP"))
    return word != word.lower()


def are_rivals(phrase: Sequence[str], other: Sequence[str]) -> bool:
    """Whether a word has given way to another of its set, as "year" to "decade"."""
    a, b = set(map(stem, phrase)), set(map(stem, other))
    return any(own & (a - b) and own & (b - a) for own in RIVALS)
