"""Which words stand in each other's place, and how alike their surroundings are."""

from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints, starts_of
from paraext.conflicts.comparison import Comparison, nearest
from paraext.conflicts.words import NOTHING
from paraext.weights import Features

NEAR = 3  # Rows on each side of a span, which are its surroundings.
FAR = 12  # Rows, beyond which a distance tells no more.


class Suspects(NamedTuple):
    """What may be conflicts of one kind, with the features of that kind.

    `rows` has the row that heads each on both sides (suspects × 2), and `spans` its two spans of
    words (suspects × 4). Side b comes first where only it has a word such as "not".
    """

    rows: Ints
    spans: Ints
    features: Features


NO_SUSPECTS = Suspects(np.empty((0, 2), np.int64), np.empty((0, 4), np.int64), {})


def facing(comparison: Comparison, sources: Bools, targets: Bools, *, far: bool = False) -> Ints:
    """Pair each source row with the target rows that may stand in its place: pairs × 2, sorted.

    Those are its partner, the word with its role under its governor's partner, the governor of a
    dependent's partner, and the next ones from where its linked neighbours lead. With `far`, they
    are also the next ones in the other direction.
    """
    rows = np.flatnonzero(sources)
    if not len(rows):
        return NO_SUSPECTS.rows
    partners, governors = comparison.partners, comparison.governors
    left, right = (partners[anchors[rows]] for anchors in comparison.anchors)
    previous, following = nearest(targets)
    adopted = np.full(len(partners), NOTHING)
    linked = np.flatnonzero(comparison.is_linked & ~comparison.is_edge)
    adopted[governors[linked]] = governors[partners[linked]]
    options = [partners[rows], in_same_role(comparison, rows, targets), adopted[rows]]
    options += [following[left + 1], previous[right - 1]]
    if far:
        options += [previous[left], following[right]]
    others, rows = np.concatenate(options), np.tile(rows, len(options))
    is_valid = targets[others] & (comparison.side[others] == comparison.side[rows] ^ 1)
    return distinct_pairs(rows[is_valid], others[is_valid])


def in_same_role(comparison: Comparison, rows: Ints, targets: Bools) -> Ints:
    """Find the first target with each row's role under its governor's partner, or NOTHING."""
    candidates = np.append(np.flatnonzero(targets), NOTHING)
    slots = comparison.governors[candidates] + comparison.roles[candidates]
    wanted = comparison.partners[comparison.governors[rows]] + comparison.roles[rows]
    order = np.argsort(slots, kind="stable")
    found = order[np.searchsorted(slots[order], wanted).clip(max=len(order) - 1)]
    return np.where(slots[found] == wanted, candidates[found], NOTHING)


def distinct_pairs(rows: Ints, others: Ints) -> Ints:
    """Sort pairs of rows, the lower first in each, and drop those that recur: pairs × 2."""
    keys = np.unique(np.minimum(rows, others) << 32 | np.maximum(rows, others))
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], 1)


def slot_features(comparison: Comparison, rows: Ints, edges: Ints) -> Features:
    """Tell whether two spans of rows (n × 4), with these heads (n × 2), fill one slot."""
    under_one_word = comparison.correspond(*comparison.governors[rows].T)
    in_one_role = np.equal(*comparison.roles[rows].T)
    return {
        "same before": comparison.correspond(edges[:, 0] - 1, edges[:, 2] - 1),
        "same after": comparison.correspond(edges[:, 1], edges[:, 3]),
        "same governor": under_one_word,
        "same role": in_one_role,
        "same slot": under_one_word & in_one_role,
    }


def place_features(comparison: Comparison, rows: Ints, spans: Ints) -> Features:
    """Describe where each suspect stands, and how much its two sides share, near it and in all."""
    edges = comparison.row_edges(rows, spans)
    starts, ends = edges[:, ::2], edges[:, 1::2]
    partners, sides = comparison.partners, comparison.side[rows]
    features = slot_features(comparison, rows, edges)
    opens, closes = comparison.is_edge[starts - 1].any(1), comparison.is_edge[ends].any(1)
    further_before = comparison.correspond(*(starts - 2).T) & ~opens
    further_after = comparison.correspond(*(ends + 1).T) & ~closes
    features |= {
        "same two before": features["same before"] & further_before,
        "same two after": features["same after"] & further_after,
        "opens": opens,
        "closes": closes,
        "link": (comparison.strengths[rows] * (partners[rows] == rows[:, ::-1])).max(1),
        "cosine": comparison.cosines(rows),
        "likeness of the sides": comparison.likeness[sides[:, 0] // 2],
        "shared dependents": np.minimum(_shared_dependents(comparison, rows), 3),
    }

    before, after = comparison.anchors
    from_left = np.abs(partners[before[starts]] + 1 - starts[:, ::-1]) + starts - 1 - before[starts]
    from_right = np.abs(partners[after[ends - 1]] - ends[:, ::-1]) + after[ends - 1] - ends
    by_side = {
        "distance": log_distance(np.minimum(from_left, from_right)),
        "further distance": log_distance(np.maximum(from_left, from_right)),
        "length": np.log1p(comparison.sizes[sides]),
    }
    firsts, lasts = comparison.starts[sides], comparison.starts[sides + 1]
    near_firsts, near_lasts = np.maximum(starts - NEAR, firsts), np.minimum(ends + NEAR, lasts)
    in_order = comparison.is_copied & (np.roll(partners, 1) + 1 == partners)
    shares = {"linked": comparison.is_linked, "copied": comparison.is_copied, "in order": in_order}
    for name, marked in shares.items():
        counts = starts_of(marked)
        inside, size = counts[ends] - counts[starts], ends - starts
        near = counts[near_lasts] - counts[near_firsts] - inside
        by_side[f"{name} near"] = near / (near_lasts - near_firsts - size)
        by_side[name] = (counts[lasts] - counts[firsts] - inside) / (lasts - firsts - size)
    new, content = (counts[sides] for counts in comparison.count_new_words())
    by_side |= {"new words": np.log1p(new), "share of new words": new / (content + 1)}
    return features | lower_and_higher(by_side)


def lower_and_higher(by_side: Features) -> Features:
    """Turn features of both sides (n × 2) into two each, which do not depend on their order."""
    features = {}
    for name, both in by_side.items():
        features[f"{name}: lower"] = np.minimum(both[:, 0], both[:, 1])
        features[f"{name}: higher"] = np.maximum(both[:, 0], both[:, 1])
    return features


def log_distance(rows_apart: Ints) -> Floats:
    """Put distances on a scale from 0 to 1, which ends at FAR."""
    scaled: Floats = np.log1p(np.minimum(rows_apart, FAR)) / np.log1p(FAR)
    return scaled


def _shared_dependents(comparison: Comparison, rows: Ints) -> Ints:
    """Count the links between the dependents of each two rows, from both sides, halved."""
    linked = np.flatnonzero(comparison.is_linked & ~comparison.is_edge)
    own, other = comparison.governors[linked], comparison.governors[comparison.partners[linked]]
    keys = np.sort(np.minimum(own, other) << 32 | np.maximum(own, other))
    wanted = rows.min(1) << 32 | rows.max(1)
    counts: Ints = np.searchsorted(keys, wanted, "right") - np.searchsorted(keys, wanted)
    return (counts + 1) // 2
