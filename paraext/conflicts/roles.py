"""Two parties that have changed places: "the dog chased the cat" and "the cat chased the dog"."""

import numpy as np

from paraext.base.arrays import Bools, Ints, starts_of
from paraext.conflicts.comparison import Comparison, nearest
from paraext.conflicts.lexicon import MUTUAL_VERBS
from paraext.conflicts.places import (
    NO_SUSPECTS,
    Suspects,
    distinct_pairs,
    in_same_role,
    log_distance,
    lower_and_higher,
    slot_features,
)
from paraext.conflicts.word_pairs import are_opposed, relations_of
from paraext.conflicts.words import AGENT, OF, PATIENT, Trait
from paraext.weights import Features

MODIFIERS = 2  # Words before the first party's head, at most, that its span takes.
CLASSES = {
    "nouns": Trait.NOUN,
    "names": Trait.PROPER,
    "verbs": Trait.VERB,
    "modifiers": Trait.MODIFIER,
    "numbers": Trait.QUANTITY,
    "pronouns": Trait.PRONOUN,
}


def suspects(comparison: Comparison) -> Suspects:
    """Pair two shared words where one stands in the other's place, by word order or by its role.

    Each word moves with its block: the run of linked words that keep their order around it.
    """
    partners = comparison.partners
    continues = comparison.is_linked & (np.roll(partners, 1) + 1 == partners)
    firsts, lasts = nearest(~continues)[0], nearest(~np.roll(continues, -1))[1]
    a_rows = _displaced(comparison, firsts, lasts)
    a_rows = a_rows[~_are_under_converses(comparison, a_rows) & ~_are_mutual(comparison, a_rows)]
    if not len(a_rows):
        return NO_SUSPECTS
    # Suspects × 2 sides × 2 parties. On side b, the party in the first one's place comes first.
    parties = np.stack([a_rows, partners[a_rows[:, ::-1]]], 1)
    starts, ends = firsts[parties], lasts[parties] + 1

    by_party: Features = {}
    for name, on_b in ("swapped", [0, 1]), ("kept", [1, 0]):
        rows = np.stack([parties[:, 0], parties[:, 1, on_b]], 2).reshape(-1, 2)
        edges = np.stack([firsts[rows], lasts[rows] + 1], 2).reshape(-1, 4)
        slots = slot_features(comparison, rows, edges)
        by_party |= {f"{name}, {key}": holds.reshape(-1, 2) for key, holds in slots.items()}
    by_party |= {name: comparison.have(trait)[a_rows] for name, trait in CLASSES.items()}
    by_party["block"] = log_distance(ends[:, 0] - starts[:, 0] - 1)
    by_party["recurs"] = comparison.count_here[a_rows] + comparison.count_there[a_rows] > 2
    by_side = _describe_sides(comparison, parties, starts.max(2), ends.min(2))

    earlier, later = parties.min(2), parties.max(2)
    features = lower_and_higher(by_party | by_side)
    features["crossed"] = parties[:, 1, 0] < parties[:, 1, 1]
    features["governors copied"] = comparison.is_copied[comparison.governors[a_rows]].all(1)
    moved = comparison.count_by_side(
        comparison.is_copied
        & (partners < np.roll(partners, 1))
        & np.roll(comparison.is_linked, 1)
        & ~comparison.is_edge
    )
    features["steps back"] = np.log1p(moved[comparison.side[earlier]].sum(1))
    span_firsts = np.maximum(firsts[earlier], earlier - MODIFIERS)
    span_firsts += comparison.is_edge[span_firsts]
    return Suspects(earlier, comparison.word_spans(span_firsts, later), features)


def _displaced(comparison: Comparison, firsts: Ints, lasts: Ints) -> Ints:
    """Find each two parties of which one has the other's place, by their rows on side a: n × 2."""
    partners, governors = comparison.partners, comparison.governors
    rows = np.arange(len(partners))
    is_party = comparison.is_copied & comparison.have(Trait.CONTENT | Trait.PRONOUN)
    is_party &= partners[partners] == rows
    # A block's head is its last party whose governor is outside it, or else its last party.
    heads = np.full(len(rows), rows[-1])
    for chosen in is_party, is_party & (firsts[governors] != firsts):
        heads[firsts[chosen]] = rows[chosen]
    heads = heads[firsts]

    movers = np.flatnonzero(is_party & (heads == rows))
    before, after = comparison.anchors
    next_party, previous_party = nearest(is_party)[::-1]
    by_order = (
        heads[next_party[partners[before[firsts[movers]]] + 1]],
        heads[previous_party[partners[after[lasts[movers]]] - 1]],
    )
    own, other = np.tile(movers, 2), partners[np.concatenate(by_order)]
    crosses = (own < other) != (partners[own] < partners[other])
    changed = np.flatnonzero(is_party & (comparison.roles != comparison.roles[partners]))
    own = np.concatenate([own[crosses], changed])
    other = np.concatenate([other[crosses], partners[in_same_role(comparison, changed, is_party)]])

    is_valid = is_party[other] & (comparison.side[own] == comparison.side[other])
    is_valid &= comparison.stems[own] != comparison.stems[other]
    pairs = np.stack([own[is_valid], other[is_valid]])
    return distinct_pairs(*np.minimum(pairs, partners[pairs]))


def _are_under_converses(comparison: Comparison, a_rows: Ints) -> Bools:
    """Tell whether each two parties have opposite verbs over them, as "buy" and "sell" are."""
    governors = comparison.governors[np.stack([a_rows, comparison.partners[a_rows]], 1)]
    verbs = governors[:, :, 0]
    differ = (verbs == governors[:, :, 1]).all(1) & np.not_equal(*comparison.stems[verbs].T)
    if differ.any():
        differ[differ] = are_opposed(relations_of(comparison.words, comparison.word[verbs[differ]]))
    return np.asarray(differ)


def _are_mutual(comparison: Comparison, a_rows: Ints) -> Bools:
    """Tell whether each two parties are under one verb that holds both ways, as "marry" does."""
    verbs = comparison.word[comparison.governors[a_rows]]
    is_mutual = comparison.words.lemma_hashes[verbs[:, :1]] == list(map(hash, MUTUAL_VERBS))
    return np.asarray(is_mutual.any(1) & (verbs[:, 0] == verbs[:, 1]))


def _describe_sides(
    comparison: Comparison, parties: Ints, gap_ends: Ints, gap_starts: Ints
) -> Features:
    """Describe how the two parties stand to each other, on each side: suspects × 2."""
    words = comparison.words
    first, second = parties[:, :, 0], parties[:, :, 1]
    positions = np.sort(comparison.word[parties], 2)
    roles, governors = comparison.roles[parties], comparison.governors[parties]
    gaps = np.maximum(gap_ends - gap_starts, 0)

    def between(trait: Trait) -> Ints:
        counts = starts_of(words.have(trait))
        found: Ints = counts[positions[:, :, 1]] - counts[positions[:, :, 0] + 1]
        return found

    in_list = words.first_conjuncts[positions]
    in_outer_list = words.first_conjuncts[words.governors[positions]]
    return {
        "gap": log_distance(gaps),
        "adjacent": gaps == 0,
        "one list": in_list[:, :, 0] == in_list[:, :, 1],
        "under one list": (in_outer_list[:, :, 0] == in_outer_list[:, :, 1]),
        "conjunction between": between(Trait.CONJUNCTION) > 0,
        "comma between": between(Trait.COMMA) > 0,
        "verb between": between(Trait.VERB) > 0,
        "copula between": between(Trait.PASSIVE_AUXILIARY) > 0,
        "siblings": governors[:, :, 0] == governors[:, :, 1],
        "one governs": (governors[:, :, 0] == second) | (governors[:, :, 1] == first),
        "one role": roles[:, :, 0] == roles[:, :, 1],
        "agent": (roles == AGENT).any(2),
        "patient": (roles == PATIENT).any(2),
        "possessor": (roles == OF).any(2),
        "apposition": (roles == hash("appos")).any(2),
    }
