"""Fragments as the positive runs of a smoothed signal (Regneri & Wang, section 5.2)."""

import numpy as np

from paraext import core
from paraext.base.arrays import Floats
from paraext.fragments.chunks import chunk_heads, snapped
from paraext.fragments.spans import Match, subsumed, support, trimmed, whole, words_in
from paraext.model.sentences import Sentence
from paraext.text.tokens import STOP_WORDS
from paraext.words.links import WordLinks


def ngram(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """The runs as they are, which needs no parser."""
    return _matches(a, b, links, _signal(a, links), chunks=False)


def chunk(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """The runs, widened to whole chunks."""
    return _matches(a, b, links, _signal(a, links), chunks=True)


def lcs(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """As `chunk`, but words start at +1 in a common substring and at -1 elsewhere."""
    ids = {form: number for number, form in enumerate(a.forms + b.forms)}
    signal = np.maximum(links.a, 0) - 1
    for start, _, length in core.common_substrings(*([ids[f] for f in s.forms] for s in (a, b))):
        signal[start : start + length] += 2
    return _matches(a, b, links, signal, chunks=True)


def _signal(a: Sentence, links: WordLinks) -> Floats:
    return np.where([form in STOP_WORDS for form in a.forms], 1.0, links.a)


def _matches(
    a: Sentence, b: Sentence, links: WordLinks, signal: Floats, *, chunks: bool
) -> list[Match]:
    """Each run in `a`, with the stretch of `b` that its words link to."""
    matches = []
    a_heads, b_heads = (chunk_heads(s.parse) if chunks else [*range(len(s.words))] for s in (a, b))
    for start, end in core.positive_runs(core.smooth(signal)).tolist():
        x = trimmed(a, *snapped(a_heads, trimmed(a, start, end)))
        inside = [(i, j) for i, j in links.pairs.tolist() if x[0] <= i < x[1]]
        anchors = [j for i, j in inside if a.content[i]]
        if not anchors:
            continue
        # A stop word's link may point anywhere, so it only extends the stretch that it touches.
        first, last, partners = min(anchors), max(anchors), {j for _, j in inside}
        while first - 1 in partners:
            first -= 1
        while last + 1 in partners:
            last += 1
        y = trimmed(b, *snapped(b_heads, (first, last + 1)))
        left, right = words_in(a, x), words_in(b, y)
        trivial = min(len(left), len(right)) < 2 or subsumed(left, right)
        if not trivial and not (whole(a, x) and whole(b, y)):
            matches.append(Match(x, y, support(links, x, y), "X"))
    return list(dict.fromkeys(matches))
