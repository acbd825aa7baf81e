"""What each negator negates."""

import numpy as np

from paraext.base.arrays import Bools, Ints
from paraext.conflicts.comparison import Comparison
from paraext.conflicts.words import AGENT, PATIENT, Trait

# Negators in these roles negate their governors. Others, such as "without", negate the next word.
NEGATING_ROLES = [*map(hash, ["neg", "det", "advmod", "aux"]), AGENT, PATIENT]


def foci_of(comparison: Comparison, operators: Ints) -> Ints:
    """Find the row that each negator or modal applies to. With none, that is its own."""
    governors = comparison.governors[operators]
    applies_upward = (comparison.roles[operators, None] == NEGATING_ROLES).any(1)
    foci = np.where(applies_upward & ~comparison.is_edge[governors], governors, operators + 1)
    return np.where(comparison.is_edge[foci], operators, foci)


def is_negated(comparison: Comparison) -> Bools:
    """Tell whether each row is the focus of a negator, or a verb whose party has "no" before it."""
    foci = foci_of(comparison, np.flatnonzero(comparison.have(Trait.NEGATOR)))
    is_party = (comparison.roles[foci] == AGENT) | (comparison.roles[foci] == PATIENT)
    negated = np.zeros(len(comparison.word), bool)
    negated[foci] = negated[comparison.governors[foci[is_party]]] = True
    negated[comparison.is_edge] = False
    return negated
