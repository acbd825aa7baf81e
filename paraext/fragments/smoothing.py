"""Fragments as the positive runs of a smoothed signal (Regneri & Wang, section 5.2)."""

import numpy as np

from paraext import core
from paraext.base.arrays import Floats
from paraext.fragments.chunks import chunk_heads, widen_to_chunks
from paraext.fragments.spans import (
    Match,
    is_subsumed,
    is_whole_sentence,
    mean_association,
    trimmed,
    words_in,
)
from paraext.model.sentences import Sentence
from paraext.text.lexicon import STOP_WORDS
from paraext.words.links import WordLinks


def ngram(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """Cut the positive runs as they are, which needs no parser (Regneri & Wang, section 5.2)."""
    return _matches(a, b, links, _signal(a, links), chunks=False)


def chunk(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """Cut the positive runs, widened to whole chunks (Regneri & Wang, section 5.2)."""
    return _matches(a, b, links, _signal(a, links), chunks=True)


def lcs(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """Cut as `chunk` does, guided by common substrings (Regneri & Wang, section 5.2).

    Words start at +1 in a common substring and at -1 elsewhere.
    """
    ids = {form: number for number, form in enumerate(a.forms + b.forms)}
    a_ids = [ids[form] for form in a.forms]
    b_ids = [ids[form] for form in b.forms]
    signal = np.maximum(links.a, 0) - 1
    for start, _b_start, length in core.common_substrings(a_ids, b_ids):
        signal[start : start + length] += 2
    return _matches(a, b, links, signal, chunks=True)


def _signal(a: Sentence, links: WordLinks) -> Floats:
    """Give each word of `a` its association with the other sentence, and a stop word 1."""
    return np.where([form in STOP_WORDS for form in a.forms], 1.0, links.a)


def _matches(
    a: Sentence, b: Sentence, links: WordLinks, signal: Floats, *, chunks: bool
) -> list[Match]:
    """Smooth the signal, and pair each positive span of `a` with the span of `b` that it links to.

    Trivial pairs are left out, as in Regneri & Wang, section 5.2.
    """
    matches = []
    if chunks:
        a_heads, b_heads = chunk_heads(a.parse), chunk_heads(b.parse)
    else:
        a_heads, b_heads = list(range(len(a.words))), list(range(len(b.words)))
    for start, end in core.positive_runs(core.smooth(signal)).tolist():
        x = trimmed(a, *widen_to_chunks(a_heads, trimmed(a, start, end)))
        inside = [(i, j) for i, j in links.pairs.tolist() if x[0] <= i < x[1]]
        content_partners = [j for i, j in inside if a.content[i]]
        if not content_partners:
            continue
        # A stop word's link may point anywhere, so it only extends the stretch that it touches.
        partners = {j for _, j in inside}
        first, last = min(content_partners), max(content_partners)
        while first - 1 in partners:
            first -= 1
        while last + 1 in partners:
            last += 1
        y = trimmed(b, *widen_to_chunks(b_heads, (first, last + 1)))
        left, right = words_in(a, x), words_in(b, y)
        trivial = min(len(left), len(right)) < 2 or is_subsumed(left, right)
        if not trivial and not (is_whole_sentence(a, x) and is_whole_sentence(b, y)):
            matches.append(Match(x, y, mean_association(links, x, y), "X"))
    return list(dict.fromkeys(matches))
