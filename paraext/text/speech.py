"""Cutting text without punctuation, such as a transcript, into pieces as long as sentences."""

import re
from itertools import pairwise

import regex

from paraext.text.tokens import UNSPACED

FEWEST, FEWEST_WITH_MARKS = 36, 100  # Words in one sentence, from which it is cut.
WORDS_TO_A_MARK = 30  # With more commas than this allows, a long sentence is meant to be one.
SHORTEST, USUAL, LONGEST = 4, 12, 24
MISFIT = 0.02  # The cost of a piece's length, by the square of its distance from the usual one.
CUT = 1.2
MARK = re.compile(r"[.,;:!?，、；。](?!\d)")
# Two characters of a script without spaces count as a word.
WORD = regex.compile(rf"(?:{UNSPACED}\p{{M}}*){{1,2}}\p{{P}}*|\S+")
UNSPACED_LETTER = regex.compile(UNSPACED)
JOINERS = frozenset(
    """
    and but so then because anyway meanwhile afterwards suddenly finally eventually okay
    und aber dann et mais puis alors donc y pero entonces luego e ma poi mas então en maar toen
    и но потом а
    """.split()  # noqa: SIM905
)
SUBJECTS = frozenset(
    """
    i he she we they he's she's it's they're i'm there's then er sie wir ich il elle ils je он она
    """.split()  # noqa: SIM905
)
OPENERS = frozenset("the it there this when as after one now at in you so".split())  # noqa: SIM905
# No sentence ends with these.
LEADING = JOINERS | frozenset(
    """
    a an the of to in on at with for from by that which who what when where while if as how like is
    was are were has had his their my i he she we they says said thinks think
    """.split()  # noqa: SIM905
)


def pieces(text: str, offset: int) -> list[tuple[int, int]]:
    """Their spans, if the text starts at `offset`. A sentence with punctuation is one piece."""
    if not (words := _unpunctuated(text)):
        return [(offset, offset + len(text))]
    forms = [word[0].lower().replace("’", "'") for word in words] + [""]
    gaps = [text[a.end() : b.start()] for a, b in pairwise(words)]
    gains = [0.0, *(_gain(forms[k : k + 3], gap) for k, gap in enumerate(gaps)), 0.0]
    edges = pairwise([0, *_best(gains), len(words)])
    return [(offset + words[i].start(), offset + words[j - 1].end()) for i, j in edges]


def may_be_cut(text: str) -> bool:
    """A quick test, which settles most sentences. Their white space must be spaces."""
    if text.count(" ") + 1 >= FEWEST:
        return True
    return (
        not text.isascii() and len(text) >= 2 * FEWEST and bool(UNSPACED_LETTER.search(text, 0, 9))
    )


def _unpunctuated(text: str) -> list[re.Match[str]]:
    """The words, if they are too many for their marks."""
    marks = len(MARK.findall(text))
    least = max(FEWEST_WITH_MARKS, marks * WORDS_TO_A_MARK) if marks else FEWEST
    words = list(WORD.finditer(text)) if len(text) >= 2 * least else []
    return words if len(words) >= least else []


def _gain(forms: list[str], gap: str) -> float:
    """How likely a clause is to start at the second of three words."""
    before, word, after = forms
    gain = 1.5 * ("\n" in gap) + 2 * bool(MARK.match(before[-1])) - CUT
    if not word.isascii() and UNSPACED_LETTER.match(word):
        return gain + 3 * bool(gap)
    if before in LEADING:
        return gain - 3
    if word in JOINERS:
        return gain + 1.5 + 1.5 * (after in SUBJECTS) + 1.0 * (after in OPENERS)
    return gain + 2.0 * (word in SUBJECTS) + 0.3 * (word in OPENERS)


def _best(gains: list[float]) -> list[int]:
    best, came = [0.0] + [float("-inf")] * (len(gains) - 1), [0] * len(gains)
    for end in range(SHORTEST, len(gains)):
        best[end], came[end] = max(
            (best[start] + gains[end] - MISFIT * (end - start - USUAL) ** 2, start)
            for start in range(max(end - LONGEST, 0), end - SHORTEST + 1)
        )
    found, end = [], len(gains) - 1
    while end := came[end]:
        found.append(end)
    return found[::-1]
