"""Cutting text without punctuation, such as a transcript, into pieces as long as sentences."""

import re
from itertools import pairwise

import regex

from paraext.text.tokens import UNSPACED

# Words in one sentence, from which it is cut.
FEWEST_WORDS = 36
FEWEST_WORDS_IF_PUNCTUATED = 100
WORDS_PER_COMMA = 30  # With more commas than this allows, a long sentence is meant to be one.
SHORTEST, USUAL, LONGEST = 4, 12, 24  # Words in a piece.
LENGTH_COST = 0.02  # Times the square of a piece's distance from the usual length.
CUT_COST = 1.2
PUNCTUATION = regex.compile(r"[\p{Terminal_Punctuation}།](?!\d)")
# Two characters of a script without spaces count as a word.
WORD = regex.compile(rf"(?:{UNSPACED}\p{{M}}*){{1,2}}\p{{P}}*|\S+")
UNSPACED_LETTER = regex.compile(UNSPACED)
CONNECTIVES = frozenset(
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
NEVER_LAST = CONNECTIVES | frozenset(
    """
    a an the of to in on at with for from by that which who what when where while if as how like is
    was are were has had his their my i he she we they says said thinks think
    """.split()  # noqa: SIM905
)


def cut_unpunctuated(text: str, offset: int) -> list[tuple[int, int]]:
    """Cut a sentence that starts at `offset` into spans. One with punctuation stays whole."""
    if not (words := _words_to_cut(text)):
        return [(offset, offset + len(text))]
    forms = [word[0].lower().replace("’", "'") for word in words] + [""]
    gaps = [text[a.end() : b.start()] for a, b in pairwise(words)]
    gains = [0.0, *(_cut_gain(forms[k : k + 3], gap) for k, gap in enumerate(gaps)), 0.0]
    edges = pairwise([0, *_best_cuts(gains), len(words)])
    return [(offset + words[i].start(), offset + words[j - 1].end()) for i, j in edges]


def may_be_cut(text: str) -> bool:
    """Rule out most sentences quickly, before any cutting. Their white space must be spaces."""
    if text.count(" ") + 1 >= FEWEST_WORDS:
        return True
    if text.isascii() or len(text) < 2 * FEWEST_WORDS:
        return False
    return bool(UNSPACED_LETTER.search(text, 0, 9))


def _words_to_cut(text: str) -> list[re.Match[str]]:
    """Return the words if they are too many for their punctuation, and otherwise none."""
    punctuation_count = len(PUNCTUATION.findall(text))
    fewest_words = (
        max(FEWEST_WORDS_IF_PUNCTUATED, punctuation_count * WORDS_PER_COMMA)
        if punctuation_count
        else FEWEST_WORDS
    )
    words = list(WORD.finditer(text)) if len(text) >= 2 * fewest_words else []
    return words if len(words) >= fewest_words else []


def _cut_gain(forms: list[str], gap: str) -> float:
    """Score how likely a clause is to start at the second of three words."""
    before, word, after = forms
    gain = 1.5 * ("\n" in gap) + 2 * bool(PUNCTUATION.match(before[-1])) - CUT_COST
    if not word.isascii() and UNSPACED_LETTER.match(word):
        return gain + 3 * bool(gap)
    if before in NEVER_LAST:
        return gain - 3
    if word in CONNECTIVES:
        return gain + 1.5 + 1.5 * (after in SUBJECTS) + 1.0 * (after in OPENERS)
    return gain + 2.0 * (word in SUBJECTS) + 0.3 * (word in OPENERS)


def _best_cuts(gains: list[float]) -> list[int]:
    """Choose the words to cut before, by dynamic programming over gains and pieces' lengths.

    `gains` has the gain of a cut before each word, and then one for the end.
    """
    best_score = [0.0] + [float("-inf")] * (len(gains) - 1)
    previous_cut = [0] * len(gains)
    for end in range(SHORTEST, len(gains)):
        best_score[end], previous_cut[end] = max(
            (best_score[start] + gains[end] - LENGTH_COST * (end - start - USUAL) ** 2, start)
            for start in range(max(end - LONGEST, 0), end - SHORTEST + 1)
        )
    cuts = []
    end = previous_cut[-1]
    while end:
        cuts.append(end)
        end = previous_cut[end]
    return cuts[::-1]
