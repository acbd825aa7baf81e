"""A reviewer's verdicts on the pairs of one group."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

Kind = Literal["links", "fragments", "segments"]


class Side(NamedTuple):
    """Sentences from `start` to `end`, and for a fragment its `span` in the one sentence."""

    doc: str
    start: int
    end: int
    span: tuple[int, ...] = ()


class ReviewedPair(NamedTuple):
    """A pair, with its documents in the order of their names."""

    kind: Kind
    a: Side
    b: Side


Verdicts = Mapping[ReviewedPair, bool]  # Whether each is accepted.


class PositionVerdicts(NamedTuple):
    """Marks by positions among a group's sentences laid end to end, the earlier side first.

    A segment has the start and the end of each side.
    """

    links: Mapping[tuple[int, ...], bool]
    segments: Mapping[tuple[int, ...], bool]

    @classmethod
    def of(cls, marks: Verdicts, names: Iterable[str], lengths: list[int]) -> "PositionVerdicts":
        starts = dict(zip(names, accumulate([0, *lengths]), strict=False))
        links: dict[tuple[int, ...], bool] = {}
        segments: dict[tuple[int, ...], bool] = {}
        for (kind, *sides), accepted in marks.items():
            a, b = sorted((starts[own.doc] + own.start, starts[own.doc] + own.end) for own in sides)
            if kind == "links":
                links[a[0], b[0]] = accepted
            elif kind == "segments":
                segments[*a, *b] = accepted
        return cls(links, segments)

    def between(self, a: slice, b: slice) -> "PositionVerdicts":
        """Those of two documents, counted from the start of each."""

        def shifted(
            marks: Mapping[tuple[int, ...], bool], size: int
        ) -> dict[tuple[int, ...], bool]:
            return {
                tuple(own - (a, b)[k // size].start for k, own in enumerate(key)): accepted
                for key, accepted in marks.items()
                if a.start <= key[0] < a.stop and b.start <= key[size] < b.stop
            }

        return PositionVerdicts(shifted(self.links, 1), shifted(self.segments, 2))


NO_VERDICTS = PositionVerdicts({}, {})
