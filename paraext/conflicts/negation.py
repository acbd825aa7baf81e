"""A negator that the other side lacks: "did not leave" and "left"."""

import numpy as np

from paraext.base.arrays import Bools, Ints
from paraext.conflicts.comparison import Comparison, nearest
from paraext.conflicts.lexicon import AFTER_IDLE_NEGATORS
from paraext.conflicts.places import FAR, NO_SUSPECTS, Suspects, log_distance
from paraext.conflicts.polarity import foci_of, is_negated
from paraext.conflicts.word_pairs import are_opposed, relations_of
from paraext.conflicts.words import Trait

LONGEST = 3  # Rows from a negator to its focus, up to which its span takes both.
NEGATED_OPPOSITE = "opposite"  # The feature of a negator that an opposite may make up for.
CLASSES = {
    "not": ("not", "cannot", "never"),
    "no": ("no", "nobody", "nothing", "none", "nowhere"),
    "nor": ("nor", "neither"),
    "without": ("without",),
}


def suspects(comparison: Comparison) -> Suspects:
    """Pair each negator that the other side lacks with the counterpart of what it negates."""
    is_negator = comparison.have(Trait.NEGATOR)
    negators = np.flatnonzero(is_negator & ~is_negator[comparison.partners])
    negators = negators[comparison.sizes[comparison.side[negators] ^ 1] > 0]
    foci = foci_of(comparison, negators)
    negated = is_negated(comparison)
    is_unmatched = ~negated[comparison.partners[foci]]
    negators, foci = negators[is_unmatched], foci[is_unmatched]
    if not len(negators):
        return NO_SUSPECTS
    counterparts = counterparts_of(comparison, foci, negators)
    rows = np.stack([foci, counterparts], 1)
    lasts = np.where((foci > negators) & (foci - negators <= LONGEST), foci, negators)
    spans = comparison.word_spans(
        np.stack([negators, counterparts], 1), np.stack([lasts, counterparts], 1)
    )

    words, sides = comparison.words, comparison.side[negators]
    counts = comparison.count_by_side(is_negator)
    is_implicit = comparison.have(Trait.IMPLICIT_NEGATOR) & (comparison.count_there == 0)
    governors = comparison.governors[rows]
    new_dependents, linked_dependents = (
        np.bincount(comparison.governors[marked & ~is_negator], minlength=len(marked))
        for marked in (~comparison.is_linked, comparison.is_linked)
    )
    positions = comparison.word[negators].tolist()
    next_forms = [words.forms[k] for k in comparison.word[negators + 1].tolist()]
    features = {
        "more negators": counts[sides] > counts[sides ^ 1],
        "negators there": np.minimum(counts[sides ^ 1], 2),
        "distance to a negator": log_distance(_distance(comparison, is_negator, counterparts)),
        "distance to a hint": log_distance(_distance(comparison, is_implicit, counterparts)),
        "distance to a hint here": log_distance(_distance(comparison, is_implicit, negators)),
        "counterpart negated": negated[counterparts],
        "its governor negated": negated[governors[:, 1]],
        "own governor negated": negated[governors[:, 0]],
        "negator linked": comparison.is_linked[negators],
        "focus linked": comparison.is_linked[foci],
        "focus copied": comparison.is_copied[foci],
        "focus has its own partner": comparison.partners[comparison.partners[foci]] == foci,
        "focus recurs": comparison.count_here[foci] > np.maximum(comparison.count_there[foci], 1),
        "new dependents": np.log1p(new_dependents[foci]),
        "linked dependents": np.log1p(linked_dependents[foci]),
        "new run": log_distance(
            comparison.anchors[1][negators] - comparison.anchors[0][negators] - 2
        ),
        "focus is a verb": comparison.have(Trait.VERB)[foci],
        "next linked": comparison.is_linked[negators + 1],
        "next copied": comparison.is_copied[negators + 1],
        "previous copied": comparison.is_copied[negators - 1],
        "only inserted": comparison.partners[negators - 1] + 1 == comparison.partners[negators + 1],
        NEGATED_OPPOSITE: _meet_opposites(comparison, negators, foci, counterparts),
        "idiom": np.array([form in AFTER_IDLE_NEGATORS for form in next_forms]),
        "or not": np.array([words.forms[k - 1] in ("or", "if", "why") for k in positions]),
        "question": _has_question_mark(comparison, sides),
    }
    for name, forms in CLASSES.items():
        features[name] = np.array([words.forms[k] in forms for k in positions])
    return Suspects(rows, spans, features)


def counterparts_of(comparison: Comparison, foci: Ints, operators: Ints) -> Ints:
    """Find the partner of each operator's focus, or else the word where its neighbours lead."""
    partners = comparison.partners
    other_sides = comparison.side[operators] ^ 1
    guesses = partners[comparison.anchors[0][operators]] + 1
    guesses = np.where(comparison.is_linked[operators + 1], partners[operators + 1], guesses)
    guesses = np.minimum(guesses, comparison.starts[other_sides + 1] - 2)
    return np.where(comparison.is_linked[foci], partners[foci], guesses)


def _distance(comparison: Comparison, marked: Bools, rows: Ints) -> Ints:
    """Measure how far each row is from the nearest marked one on its side."""
    others = np.stack([side[rows] for side in nearest(marked)])
    is_on_side = comparison.side[others] == comparison.side[rows]
    distances: Ints = np.where(is_on_side, np.minimum(np.abs(others - rows), FAR // 2), FAR).min(0)
    return distances


def _meet_opposites(
    comparison: Comparison, negators: Ints, foci: Ints, counterparts: Ints
) -> Bools:
    """Tell whether the other side has the opposite of a word that is negated, near that place."""
    is_new = (comparison.count_there == 0) & comparison.have(Trait.CONTENT | Trait.CONTRASTS)
    here = np.stack([foci, np.where(foci == negators + 1, foci + 1, negators + 1)], 1)
    there = counterparts[:, None] + np.arange(-1, 2)
    owners, own, other = np.nonzero(is_new[here][:, :, None] & is_new[there][:, None, :])
    pairs = comparison.word[np.stack([here[owners, own], there[owners, other]], 1)]
    found = owners[are_opposed(relations_of(comparison.words, pairs))]
    return np.bincount(found, minlength=len(negators)) > 0


def _has_question_mark(comparison: Comparison, sides: Ints) -> Bools:
    forms = comparison.words.forms
    return np.array(["?" in forms[start:end] for start, end in comparison.spans[sides].tolist()])
