"""Pairs of grammatical phrases, scored by how well their words link and how few links leave."""

from functools import cache
from typing import NamedTuple

import numpy as np

from paraext import _spans
from paraext.base.arrays import Floats, Ints
from paraext.base.weights import Linear, fitted
from paraext.fragments.constituents import KINDS, Phrase, phrases
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.model.sentences import Sentence
from paraext.model.trees import Parse
from paraext.words.links import WordLinks
from paraext.words.vec import same_stems, with_names

THRESHOLD = 0.58
MOST_LEAKAGE = 2.5
MEASURED = (
    "leakage",
    "words without a partner",
    "likeness",
    "same words",
    "likeness of the spans",
    "imbalance",
    "length",
    "heads alike",
    "first words linked",
    "other preposition",
    "other name",
)
IF_PARALLEL = [MEASURED.index("likeness of the spans"), MEASURED.index("heads alike")]
FEATURES = (
    *MEASURED,
    *(f"{MEASURED[k]} if parallel" for k in IF_PARALLEL),
    "parallel",
    "noun phrase",
)
NO_VECTORS: Floats = np.empty((0, 0), np.float32)


def phrase(
    a: Sentence, b: Sentence, links: WordLinks, threshold: float = THRESHOLD, model: str = "phrases"
) -> list[Match]:
    """The best pairs first, with no word in two of them. `model` names the weights."""
    pairs, features = candidates(a, b, links)
    scores = _model(model)(features).tolist() if pairs else []
    good = (own for own in zip(scores, pairs, strict=True) if own[0] >= threshold)
    kept: list[Match] = []
    for score, (x, y) in sorted(good, key=lambda found: -found[0]):
        free = not any(_overlap(x, match.a) or _overlap(y, match.b) for match in kept)
        if free and not vetoed(a, x[:2], b, y[:2]):
            kept.append(Match(x[:2], y[:2], score, "VP" if x.kind == "TO" else x.kind))
    return kept


@cache
def _model(name: str) -> Linear:
    return Linear.of(fitted(name), FEATURES)


class Layout(NamedTuple):
    """A sentence's phrases and words, and both as _spans.pyx takes them."""

    phrases: list[Phrase]
    table: Ints
    words: Floats


def layout(parse: Parse) -> Layout:
    if "phrases" not in parse.memo:
        found = phrases(parse)
        table = np.array([(*p[:3], KINDS.index(p.kind)) for p in found], np.int64).reshape(-1, 4)
        words = np.array([(pos in LEXICAL, pos == "PROPN") for pos in parse.pos], np.float32)
        parse.memo["phrases"] = Layout(found, table, words.reshape(-1, 2))
    known: Layout = parse.memo["phrases"]
    return known


def candidates(
    a: Sentence, b: Sentence, links: WordLinks
) -> tuple[list[tuple[Phrase, Phrase]], Floats]:
    """The phrases of one kind that links join and do not clearly leave, and their FEATURES."""
    left, right = layout(a.parse), layout(b.parse)
    values = np.zeros((3, len(a.words), len(b.words)), np.float32)
    chances, cosines, same = values
    if links.chances is None:
        chances[links.pairs[:, 0], links.pairs[:, 1]] = links.scores
    else:
        chances[:] = links.chances
    if not (found := _spans.search(chances, left.table, right.table, MOST_LEAKAGE)):
        return [], np.empty((len(FEATURES), 0), np.float32)
    same[:] = same_stems(a, b)
    if links.cosines is None or a.word_vectors is None or b.word_vectors is None:
        cosines[:], vectors = chances, (NO_VECTORS, NO_VECTORS)
    else:
        np.maximum(links.cosines, 0, out=cosines)
        with_names(cosines, a, b)
        vectors = a.word_vectors, b.word_vectors
    tables = left.table, right.table, left.words, right.words
    measured = _spans.features(np.array(found), values, *tables, *vectors)
    pairs = [(left.phrases[i], right.phrases[j]) for i, j, *_ in found]
    measured[MEASURED.index("other preposition")] *= [x.kind == "PP" for x, _ in pairs]
    # Where the sentences say the same throughout, words in the same place can be trusted to.
    parallel = min(chances.sum() / max(chances.shape), 1)
    rest = np.array([(parallel, x.kind == "NP") for x, _ in pairs]).T
    return pairs, np.vstack([measured, parallel * measured[IF_PARALLEL], rest], dtype=np.float32)


def _overlap(found: Phrase, span: tuple[int, int]) -> bool:
    return found.start < span[1] and span[0] < found.end
