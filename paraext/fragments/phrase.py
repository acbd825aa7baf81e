"""Pairs of grammatical phrases, scored by how well their words link and how few links leave."""

from collections.abc import Container

import numpy as np

from paraext.arrays import Floats, unit_rows
from paraext.fragments.constituents import Phrase, phrases
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.sentences import Sentence
from paraext.weights import Features, fitted, logistic
from paraext.words.links import WordLinks
from paraext.words.vec import same_stems, word_cosines

THRESHOLD = 0.58
MOST_LEAKAGE = 2.5


def phrase(a: Sentence, b: Sentence, links: WordLinks, threshold: float = THRESHOLD) -> list[Match]:
    """The best pairs first, with no word in two of them."""
    pairs, features = candidates(a, b, links)
    scores = logistic(fitted("phrases"), features).tolist() if pairs else []
    kept: list[Match] = []
    for score, (x, y) in sorted(zip(scores, pairs, strict=True), key=lambda found: -found[0]):
        if (
            score >= threshold
            and not any(_overlap(x, match.a) or _overlap(y, match.b) for match in kept)
            and not vetoed(a, x[:2], b, y[:2])
        ):
            kept.append(Match(x[:2], y[:2], score, "VP" if x.kind == "TO" else x.kind))
    return kept


def candidates(
    a: Sentence, b: Sentence, links: WordLinks
) -> tuple[list[tuple[Phrase, Phrase]], Features]:
    """The phrases of one kind that links join and do not clearly leave, and their features."""
    left, right = phrases(a.parse), phrases(b.parse)
    if not (left and right):
        return [], {}
    chances = links.chances
    if chances is None:
        chances = np.zeros((len(a.words), len(b.words)), np.float32)
        chances[links.pairs[:, 0], links.pairs[:, 1]] = links.scores
    rows, columns = _members(left, len(a.words)), _members(right, len(b.words))
    # Minus the log of the chance that no link leaves the pair.
    costs = -np.log1p(-np.minimum(chances, 0.99))
    leakage = (rows @ costs.sum(1))[:, None] + columns @ costs.sum(0) - 2 * rows @ costs @ columns.T
    alike = np.array([p.kind for p in left])[:, None] == np.array([p.kind for p in right])
    i, j = np.nonzero(alike & (leakage < MOST_LEAKAGE) & (rows @ chances @ columns.T > 0.5))
    pairs = [(left[m], right[n]) for m, n in zip(i.tolist(), j.tolist(), strict=True)]
    if not pairs:
        return [], {}
    return pairs, {"leakage": leakage[i, j]} | _features(a, b, pairs, rows[i], columns[j], chances)


def _features(
    a: Sentence,
    b: Sentence,
    pairs: list[tuple[Phrase, Phrase]],
    rows: Floats,
    columns: Floats,
    chances: Floats,
) -> Features:
    cosines, pooled = _likeness(a, b, rows, columns, chances)
    lexical = [own * _of(s, LEXICAL) for s, own in ((a, rows), (b, columns))]
    counts = [own.sum(1) + 1e-3 for own in lexical]

    def shares(values: Floats) -> list[Floats]:
        """For each side, the mean over its lexical words of their best value on the other."""
        best = (columns[:, None] * values).max(2), (rows[:, :, None] * values).max(1)
        return [(own * hit).sum(1) / n for own, hit, n in zip(lexical, best, counts, strict=True)]

    equal = same_stems(a, b)
    linked, alike, same = shares(chances), shares(cosines), shares(equal)
    first_a, first_b, head_a, head_b = np.array(
        [(x.start, y.start, x.head, y.head) for x, y in pairs]
    ).T
    kinds = np.array([x.kind for x, _ in pairs])
    # Where the sentences say the same throughout, words in the same place can be trusted to.
    parallel = np.full(len(pairs), min(chances.sum() / max(chances.shape), 1))
    strangers = (
        (rows * _of(a, ["PROPN"]) * (columns @ equal.T == 0)).sum(1),
        (columns * _of(b, ["PROPN"]) * (rows @ equal == 0)).sum(1),
    )
    return {
        "words without a partner": np.log1p(
            counts[0] * (1 - linked[0]) + counts[1] * (1 - linked[1])
        ),
        "likeness": np.minimum(*alike),
        "same words": (same[0] + same[1]) / 2,
        "likeness of the spans": pooled,
        "likeness of the spans if parallel": pooled * parallel,
        "parallel": parallel,
        "imbalance": np.abs(np.log((counts[0] + 1) / (counts[1] + 1))),
        "length": np.log(counts[0] + counts[1] + 1),
        "heads alike": cosines[head_a, head_b],
        "heads alike if parallel": cosines[head_a, head_b] * parallel,
        "first words linked": chances[first_a, first_b],
        "other preposition": (kinds == "PP") * (1 - equal[head_a, head_b]),
        "other name": np.minimum(strangers[0] + strangers[1], 1),
        "noun phrase": (kinds == "NP").astype(np.float32),
    }


def _likeness(
    a: Sentence, b: Sentence, rows: Floats, columns: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """Of each two words and of each pair of spans. Without vectors, the links stand in."""
    if a.word_vectors is None or b.word_vectors is None:
        sizes = np.maximum(rows.sum(1), columns.sum(1))
        return chances, np.minimum(0.5 + ((rows @ chances) * columns).sum(1) / sizes / 2, 1)
    pooled = unit_rows(rows @ a.word_vectors) * unit_rows(columns @ b.word_vectors)
    return np.maximum(word_cosines(a, b), 0), pooled.sum(1)


def _members(found: list[Phrase], words: int) -> Floats:
    spans, positions = np.array([p[:2] for p in found]), np.arange(words)
    members: Floats = ((spans[:, :1] <= positions) & (positions < spans[:, 1:])).astype(np.float32)
    return members


def _of(sentence: Sentence, kinds: Container[str]) -> Floats:
    return np.array([pos in kinds for pos in sentence.parse.pos], np.float32)


def _overlap(found: Phrase, span: tuple[int, int]) -> bool:
    return found.start < span[1] and span[0] < found.end
