"""Pairs of grammatical phrases, scored by how well their words link and how few links leave."""

from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, Ints, unit_rows
from paraext.base.weights import Features, fitted, logistic
from paraext.fragments.constituents import KINDS, Phrase, phrases
from paraext.fragments.spans import Match
from paraext.fragments.vetoes import LEXICAL, vetoed
from paraext.model.sentences import Sentence
from paraext.model.trees import Parse
from paraext.words.links import WordLinks
from paraext.words.vec import same_stems, with_names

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


class Layout(NamedTuple):
    """A sentence's phrases as arrays. The matrices have a row for each and a column per word."""

    phrases: list[Phrase]
    starts: Ints
    heads: Ints
    kinds: Ints
    members: Floats
    lexical: Floats
    names: Floats


def layout(parse: Parse) -> Layout:
    if "phrases" not in parse.memo:
        found, positions = phrases(parse), np.arange(len(parse.pos))
        table = np.array([(*p[:3], KINDS.index(p.kind)) for p in found], np.int64).reshape(-1, 4)
        starts, ends, heads, kinds = table.T
        members = ((starts[:, None] <= positions) & (positions < ends[:, None])).astype(np.float32)
        flags = np.array([(pos in LEXICAL, pos == "PROPN") for pos in parse.pos]).reshape(-1, 2)
        masks = members, members * flags[:, 0], members * flags[:, 1]
        parse.memo["phrases"] = Layout(found, starts, heads, kinds, *masks)
    known: Layout = parse.memo["phrases"]
    return known


def candidates(
    a: Sentence, b: Sentence, links: WordLinks
) -> tuple[list[tuple[Phrase, Phrase]], Features]:
    """The phrases of one kind that links join and do not clearly leave, and their features."""
    left, right = layout(a.parse), layout(b.parse)
    chances = links.chances
    if chances is None:
        chances = np.zeros((len(a.words), len(b.words)), np.float32)
        chances[links.pairs[:, 0], links.pairs[:, 1]] = links.scores
    rows, columns = left.members, right.members
    # Minus the log of the chance that no link leaves the pair.
    costs = -np.log1p(-np.minimum(chances, 0.99))
    own = rows @ costs
    leakage = own.sum(1)[:, None] + columns @ costs.sum(0) - 2 * own @ columns.T
    joined = rows @ chances @ columns.T
    alike = left.kinds[:, None] == right.kinds
    i, j = np.nonzero(alike & (leakage < MOST_LEAKAGE) & (joined > 0.5))
    if not len(i):
        return [], {}
    pairs = [
        (left.phrases[m], right.phrases[n]) for m, n in zip(i.tolist(), j.tolist(), strict=True)
    ]
    rows, columns, equal = rows[i], columns[j], same_stems(a, b)
    if links.cosines is None or a.word_vectors is None or b.word_vectors is None:
        # Without vectors, the links stand in for them.
        sizes = np.maximum(rows.sum(1), columns.sum(1))
        cosines, pooled = chances, np.minimum(0.5 + joined[i, j] / sizes / 2, 1)
    else:
        cosines = np.maximum(with_names(links.cosines.copy(), a, b), 0)
        spans = unit_rows(rows @ a.word_vectors), unit_rows(columns @ b.word_vectors)
        pooled = np.einsum("ij,ij->i", *spans)

    # For each pair and side: each word's best value with the other span, and their lexical mean.
    values = np.stack([chances, cosines, equal])
    best = _best(columns, values.transpose(2, 0, 1)), _best(rows, values.transpose(1, 0, 2))
    lexical = left.lexical[i], right.lexical[j]
    counts = np.stack([own.sum(1) for own in lexical]) + 1e-3
    sums = np.stack([np.einsum("pvw,pw->vp", *side) for side in zip(best, lexical, strict=True)], 1)
    linked, likeness, same = sums / counts
    strangers = (left.names[i] > best[0][:, 2]).any(1) | (right.names[j] > best[1][:, 2]).any(1)
    # Where the sentences say the same throughout, words in the same place can be trusted to.
    parallel = np.full(len(i), min(chances.sum() / max(chances.shape), 1))
    heads, kinds = (left.heads[i], right.heads[j]), left.kinds[i]
    return pairs, {
        "leakage": leakage[i, j],
        "words without a partner": np.log1p((counts * (1 - linked)).sum(0)),
        "likeness": likeness.min(0),
        "same words": same.sum(0) / 2,
        "likeness of the spans": pooled,
        "likeness of the spans if parallel": pooled * parallel,
        "parallel": parallel,
        "imbalance": np.abs(np.log((counts[0] + 1) / (counts[1] + 1))),
        "length": np.log(counts.sum(0) + 1),
        "heads alike": cosines[heads],
        "heads alike if parallel": cosines[heads] * parallel,
        "first words linked": chances[left.starts[i], right.starts[j]],
        "other preposition": (kinds == KINDS.index("PP")) * (1 - equal[heads]),
        "other name": strangers.astype(np.float32),
        "noun phrase": (kinds == KINDS.index("NP")).astype(np.float32),
    }


def _best(members: Floats, values: Floats) -> Floats:
    """For each span, the maximum of `values` over its words, which are their first axis."""
    best: Floats = (members.T[:, :, None, None] * np.ascontiguousarray(values)[:, None]).max(0)
    return best


def _overlap(found: Phrase, span: tuple[int, int]) -> bool:
    return found.start < span[1] and span[0] < found.end
