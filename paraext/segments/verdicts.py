"""A reviewer's verdicts on two documents, as the band's course and as scores of steps."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from paraext.base.arrays import Floats, Ints
from paraext.model.verdicts import PositionVerdicts
from paraext.segments.bands import Band, longest_rising_chain

DECISIVE = 60.0  # Finite, so that there is a path even where verdicts contradict each other.


def add_accepted_anchors(anchors: Ints, verdicts: PositionVerdicts) -> Ints:
    """Bend a chain of anchors, (anchors, 2), to pass the accepted pairs that keep their order."""
    starts = [[a, b] for (a, b), accepted in verdicts.links.items() if accepted]
    starts += [[span[0], span[2]] for span, accepted in verdicts.segments.items() if accepted]
    if not starts:
        return anchors
    chain = np.array([anchors[0], *longest_rising_chain(starts), anchors[-1]])
    after = np.searchsorted(chain[:-1, 0], anchors[:, 0], "right")
    in_order = (chain[after - 1, 1] <= anchors[:, 1]) & (anchors[:, 1] <= chain[after, 1])
    return np.unique(np.vstack([anchors[in_order], chain]), axis=0)


def impose_verdicts(scores: Floats, band: Band, steps: Ints, verdicts: PositionVerdicts) -> None:
    """Raise accepted steps and lower rejected ones in `scores`, (cells, steps), in place.

    The sentences of a rejected pair are free to stand alone, or they would join their neighbours.
    Those of a moved one must.
    """
    for i, j, step, change in _reviewed_steps(steps, verdicts):
        if i < len(band.first) and band.first[i] <= j <= band.last(i):
            scores[band.offsets[i] + j - band.first[i], step] += change
    freed = [*verdicts.rejected_spans(), *verdicts.moved]
    for side, ends in enumerate(band.cells() if freed else ()):
        is_freed = np.isin(ends - 1, _sentences_of(freed, side))
        scores[is_freed, side] = np.maximum(scores[is_freed, side], 0)
        moved = np.sort(_sentences_of(verdicts.moved, side))
        for step, size in enumerate(steps[2:, side].tolist() if len(moved) else (), 2):
            scores[moved.searchsorted(ends) > moved.searchsorted(ends - size), step] -= DECISIVE


def _sentences_of(spans: Iterable[tuple[int, ...]], side: int) -> list[int]:
    return [k for span in spans for k in range(*span[2 * side : 2 * side + 2])]


def set_aside_crossing(
    verdicts: PositionVerdicts, spans: Ints, a: slice, b: slice
) -> PositionVerdicts:
    """Take the accepted segments that cross one of two documents' `spans` for moved ones."""
    a_starts, a_ends, b_starts, b_ends = (spans + np.repeat([a.start, b.start], 2)).T

    def crosses(a_start: int, a_end: int, b_start: int, b_end: int) -> bool:
        before_and_after = (a_ends <= a_start) & (b_starts >= b_end)
        after_and_before = (a_starts >= a_end) & (b_ends <= b_start)
        is_between = a.start <= a_start < a.stop and b.start <= b_start < b.stop
        return is_between and bool((before_and_after | after_and_before).any())

    moved = [span for span, accepted in verdicts.segments.items() if accepted and crosses(*span)]
    segments = {span: verdict for span, verdict in verdicts.segments.items() if span not in moved}
    return PositionVerdicts(verdicts.links, segments, tuple(moved))


def _reviewed_steps(
    steps: Ints, verdicts: PositionVerdicts
) -> Iterator[tuple[int, int, int, float]]:
    """Yield each step that a verdict is about: the cell that it ends in, the step, its change."""
    accepted = [span for span, verdict in verdicts.segments.items() if verdict]
    inner = [(span, -DECISIVE) for span in verdicts.rejected_spans()]
    inner += [
        ((a, a + 1, b, b + 1), DECISIVE) for (a, b), verdict in verdicts.links.items() if verdict
    ]
    for step, (m, n) in enumerate(steps.tolist()):
        for a_start, a_end, b_start, b_end in accepted:
            if (a_end - a_start, b_end - b_start) == (m, n):
                yield a_end, b_end, step, DECISIVE
        for (a_start, a_end, b_start, b_end), change in inner:
            for i, j in product(range(a_end, a_start + m + 1), range(b_end, b_start + n + 1)):
                yield i, j, step, change
