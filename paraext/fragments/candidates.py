"""The pairs of phrases that word links join, with what the links and the parses say of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraext import _spans
from paraext.base.arrays import Floats, Ints
from paraext.base.weights import Features
from paraext.fragments.constituents import CLAUSES, KINDS, phrases
from paraext.meaning import overlap
from paraext.model.trees import RELATIONS, Parse, span_mask
from paraext.words.links import Worded

# Kinds that can say the same: "after the king's death" and "once the monarch had died".
UNLIKE = [
    *[("PP", other) for other in ("SBAR", "TO", "ADJP")],
    *[("SBAR", other) for other in ("NP", "TO")],
]
FITTING = np.array(
    [[x == y or (x, y) in UNLIKE or (y, x) in UNLIKE for y in KINDS] for x in KINDS], np.uint8
)
START, END, KIND, HEAD, GOVERNOR, ROLE, CUT_SHORT = range(7)
ROLES = {name: number for number, name in enumerate(sorted(RELATIONS))}


class Candidates(NamedTuple):
    """For each: the index of its link, its two spans' starts and ends, and their KINDS."""

    links: Ints
    spans: Ints
    kinds: Ints
    features: Features

    def only(self, chosen: Ints) -> "Candidates":
        features = {name: values[chosen] for name, values in self.features.items()}
        return Candidates(self.links[chosen], self.spans[chosen], self.kinds[chosen], features)


def candidates(pairs: Sequence[Worded]) -> Candidates | None:
    found = [(index, *own) for index, pair in enumerate(pairs) if (own := _of_link(pair))]
    if not found:
        return None
    indices, *parts = zip(*found, strict=True)
    x, y, measured, heads, governors = map(np.concatenate, parts)
    features = overlap.features(measured)
    alike = x[:, KIND] == y[:, KIND]
    of_kind = {kind: alike & (x[:, KIND] == KINDS.index(kind)) for kind in KINDS}
    features |= {
        "heads linked": heads[:, 0],
        "heads alike": heads[:, 1],
        "if parallel: heads alike": heads[:, 1] * features["parallel"],
        "other preposition": of_kind["PP"] * (1 - heads[:, 2]),
        "governors linked": governors,
        "same role": x[:, ROLE] == y[:, ROLE],
        "cut short, a": x[:, CUT_SHORT],
        "cut short, b": y[:, CUT_SHORT],
        "noun phrase": of_kind["NP"],
        "prepositional phrase": of_kind["PP"] | of_kind["OF"],
        "clause": np.any([of_kind[kind] for kind in CLAUSES], axis=0),
        "unlike kinds": ~alike,
    }
    links = np.repeat(indices, list(map(len, parts[0])))
    spans, kinds = np.hstack([x[:, :KIND], y[:, :KIND]]), np.stack([x[:, KIND], y[:, KIND]], 1)
    return Candidates(links, spans, kinds, {k: v.astype(np.float32) for k, v in features.items()})


def _of_link(pair: Worded) -> tuple[Ints, Ints, Floats, Floats, Floats] | None:
    left, right, chances = _table(pair.a.parse), _table(pair.b.parse), pair.chances
    found = _spans.search(chances, left, right, FITTING, overlap.MOST_LEAKAGE)
    if not len(found):
        return None
    x, y, grid = left[found[:, 0]], right[found[:, 1]], overlap.grid(pair)
    measured = grid.measure(np.concatenate([x[:, :KIND], y[:, :KIND]], axis=1))
    heads = grid.values[:, x[:, HEAD], y[:, HEAD]].T
    return x, y, measured, heads, chances[x[:, GOVERNOR], y[:, GOVERNOR]]


def _table(parse: Parse) -> Ints:
    """A row for each phrase. A root is its own governor."""
    if "phrases" not in parse.memo:
        rows = [
            (
                *(start, end, KINDS.index(kind), head),
                head if parse.heads[head] < 0 else parse.heads[head],
                ROLES.get(parse.relations[head], -1),
                parse.subtrees[head] > span_mask(0, end),
            )
            for start, end, head, kind in phrases(parse)
        ]
        parse.memo["phrases"] = np.array(rows, np.int64).reshape(-1, CUT_SHORT + 1)
    table: Ints = parse.memo["phrases"]
    return table
