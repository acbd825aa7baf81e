"""A modal in the place of one with another force, or a doubt that the other side lacks."""

from itertools import combinations

import numpy as np

from paraext.conflicts.comparison import Comparison
from paraext.conflicts.lexicon import Force
from paraext.conflicts.negation import counterparts_of
from paraext.conflicts.places import NO_SUSPECTS, Suspects, facing
from paraext.conflicts.polarity import foci_of, is_negated
from paraext.conflicts.words import Trait

DOUBTING = hash("may"), hash("might")


def suspects(comparison: Comparison) -> Suspects:
    """Pair modals that differ in force, and "may" with a predicate that has no modal."""
    words = comparison.words
    forces, forms = words.forces[comparison.word], words.form_hashes[comparison.word]
    modals = np.flatnonzero(forces)
    if not len(modals):
        return NO_SUSPECTS
    predicates = np.arange(len(forces))
    predicates[modals] = foci_of(comparison, modals)
    negated = is_negated(comparison)
    negated |= negated[predicates] | np.roll(comparison.have(Trait.NEGATOR), -1) & (forces > 0)
    # "Cannot" says "must not", and "does not have to" says "may not".
    is_wide = negated & ((forms == hash("can")) | (forms == hash("could")))
    is_narrow = negated & comparison.have(Trait.NEEDS_TO) & (forces == Force.NECESSARY)
    forces = np.where(is_wide, Force.NECESSARY, np.where(is_narrow, Force.POSSIBLE, forces))

    is_free = (forces > 0) & (forces != forces[comparison.partners])
    rows = facing(comparison, is_free, is_free)
    has_modal = comparison.count_by_side(is_free) > 0
    doubts = np.flatnonzero(is_free & ((forms == DOUBTING[0]) | (forms == DOUBTING[1])))
    doubts = doubts[~has_modal[comparison.side[doubts] ^ 1]]
    doubts = doubts[comparison.is_linked[predicates[doubts]]]
    plain = counterparts_of(comparison, predicates[doubts], doubts)
    rows = np.concatenate([rows, np.stack([doubts, plain], 1)])
    # "May not" also forbids.
    forbids = (forms[rows] == hash("may")).any(1) & (forms[rows] == hash("must")).any(1)
    rows = rows[~(forbids & negated[rows].all(1))]
    # Where only one side is negated, that is the conflict, or an opposite undoes both.
    rows = rows[np.not_equal(*forces[rows].T) & np.equal(*negated[rows].T)]

    lower, higher = np.sort(forces[rows], 1).T
    features = {
        "predicates linked": comparison.correspond(*predicates[rows].T),
        "predicates copied": np.equal(*comparison.stems[predicates[rows]].T),
        "negated": negated[rows[:, 0]],
        "before to": comparison.have(Trait.NEEDS_TO)[rows].any(1),
        "shall": (forms[rows] == hash("shall")).any(1),
        "would or could": ((forms[rows] == hash("would")) | (forms[rows] == hash("could"))).any(1),
    }
    for first, second in combinations(Force, 2):
        if first != Force.NONE or second == Force.POSSIBLE:
            features[f"{first.name} and {second.name}".lower()] = (lower == first) & (
                higher == second
            )
    return Suspects(rows, comparison.word_spans(rows, rows), features)
