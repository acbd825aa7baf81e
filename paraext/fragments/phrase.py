"""Pairs of grammatical phrases, scored by how well their words link and how few links leave."""

import numpy as np

from paraext.arrays import Floats
from paraext.fragments.constituents import Phrase, phrases
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.sentences import Sentence
from paraext.weights import Features, fitted, logistic
from paraext.words.links import WordLinks
from paraext.words.vec import word_cosines

THRESHOLD = 0.6
LENGTH_BONUS = 0.1  # Of two nested pairs the longer is kept, unless it scores clearly less.
MOST_LEAKAGE = 2.0


def phrase(a: Sentence, b: Sentence, links: WordLinks) -> list[Match]:
    """No word is in two of the pairs."""
    pairs, features = candidates(a, b, links)
    return select(a, b, pairs, logistic(fitted("phrases"), features)) if pairs else []


def select(
    a: Sentence, b: Sentence, pairs: list[tuple[Phrase, Phrase]], scores: Floats
) -> list[Match]:
    lengths = [x.end - x.start + y.end - y.start for x, y in pairs]
    kept: list[Match] = []
    for index in np.argsort(-scores - LENGTH_BONUS * np.log(lengths), kind="stable").tolist():
        (x, y), score = pairs[index], float(scores[index])
        if (
            score >= THRESHOLD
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
    vectors = a.word_vectors is not None and b.word_vectors is not None
    cosines = np.maximum(word_cosines(a, b), 0) if vectors else chances
    lexical = [own * _lexical(s) for s, own in ((a, rows), (b, columns))]
    linked = np.minimum(columns @ chances.T, 1), np.minimum(rows @ chances, 1)
    # A high power makes the sum a maximum.
    closest = (columns @ cosines.T**8) ** 0.125, (rows @ cosines**8) ** 0.125
    counts = [own.sum(1) + 1e-3 for own in lexical]
    missing = [(own * (1 - hit)).sum(1) for own, hit in zip(lexical, linked, strict=True)]
    likeness = [
        (own * near).sum(1) / n for own, near, n in zip(lexical, closest, counts, strict=True)
    ]
    heads = np.array([(x.head, y.head) for x, y in pairs]).T
    governors = np.array([(a.parse.heads[x.head], b.parse.heads[y.head]) for x, y in pairs]).T
    edges = np.array([(x.start, y.start, x.end - 1, y.end - 1) for x, y in pairs]).T
    return {
        "words without a partner": np.log1p(missing[0] + missing[1]),
        "share without a partner": np.maximum(missing[0] / counts[0], missing[1] / counts[1]),
        "likeness": np.minimum(*likeness),
        "imbalance": np.abs(np.log((counts[0] + 1) / (counts[1] + 1))),
        "length": np.log(counts[0] + counts[1] + 1),
        "heads linked": chances[heads[0], heads[1]],
        "heads alike": cosines[heads[0], heads[1]],
        "governors linked": chances[governors[0], governors[1]] * (governors >= 0).all(0),
        "first words linked": chances[edges[0], edges[1]],
        "last words linked": chances[edges[2], edges[3]],
        "same relation": np.array(
            [a.parse.relations[x.head] == b.parse.relations[y.head] for x, y in pairs], np.float32
        ),
    }


def _members(found: list[Phrase], words: int) -> Floats:
    spans, positions = np.array([p[:2] for p in found]), np.arange(words)
    members: Floats = ((spans[:, :1] <= positions) & (positions < spans[:, 1:])).astype(np.float32)
    return members


def _lexical(sentence: Sentence) -> Floats:
    return np.array([pos in LEXICAL for pos in sentence.parse.pos], np.float32)


def _overlap(found: Phrase, span: tuple[int, int]) -> bool:
    return found.start < span[1] and span[0] < found.end
