"""A reviewer's verdicts on the pairs of one group."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple, Protocol

Kind = Literal["links", "fragments", "segments"]


class Side(NamedTuple):
    """One side of a pair: sentences from `start` to `end`, and a fragment's `span` in the one."""

    doc: str
    start: int
    end: int
    span: tuple[int, ...] = ()


class ReviewedPair(NamedTuple):
    """A link, fragment or segment, with its documents in the order of their names."""

    kind: Kind
    a: Side
    b: Side


Verdicts = Mapping[ReviewedPair, bool]  # Whether each is accepted.
ByPosition = Mapping[tuple[int, ...], bool]


class NamedSentences(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def sentences(self) -> Sequence[str]: ...


class PositionVerdicts(NamedTuple):
    """Verdicts by positions among a group's sentences laid end to end, the earlier side first.

    A link's key is its two positions, and a segment's the start and the end of each side. `moved`
    has accepted segments that stand out of order, and are taken out of `segments`.
    """

    links: ByPosition
    segments: ByPosition
    moved: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def of(cls, verdicts: Verdicts, documents: Iterable[NamedSentences]) -> "PositionVerdicts":
        """Find the positions of the verdicts' sentences, with the documents in this order."""
        starts, total = {}, 0
        for document in documents:
            starts[document.name] = total
            total += len(document.sentences)
        links: dict[tuple[int, ...], bool] = {}
        segments: dict[tuple[int, ...], bool] = {}
        for (kind, *sides), accepted in verdicts.items():
            a, b = sorted(
                (starts[side.doc] + side.start, starts[side.doc] + side.end) for side in sides
            )
            if kind == "links":
                links[a[0], b[0]] = accepted
            elif kind == "segments":
                segments[*a, *b] = accepted
        return cls(links, segments)

    def between(self, a: slice, b: slice) -> "PositionVerdicts":
        """Select the verdicts on two documents, counted from the start of each."""

        def is_between(i: int, j: int) -> bool:
            return i in range(a.start, a.stop) and j in range(b.start, b.stop)

        links: ByPosition = {
            (i - a.start, j - b.start): accepted
            for (i, j), accepted in self.links.items()
            if is_between(i, j)
        }
        segments: ByPosition = {
            (a_start - a.start, a_end - a.start, b_start - b.start, b_end - b.start): accepted
            for (a_start, a_end, b_start, b_end), accepted in self.segments.items()
            if is_between(a_start, b_start)
        }
        moved = tuple(
            (a_start - a.start, a_end - a.start, b_start - b.start, b_end - b.start)
            for a_start, a_end, b_start, b_end in self.moved
            if is_between(a_start, b_start)
        )
        return PositionVerdicts(links, segments, moved)

    def rejected_spans(self) -> list[tuple[int, ...]]:
        """List what no segment may hold: the rejected segments, and the rejected links as such."""
        links = [(a, a + 1, b, b + 1) for (a, b), accepted in self.links.items() if not accepted]
        return [span for span, accepted in self.segments.items() if not accepted] + links

    def sentence_pairs(self, *, accepted: bool) -> frozenset[tuple[int, ...]]:
        """List the pairs of sentences with this verdict, by themselves or within a segment."""
        pairs = {pair for pair, verdict in self.links.items() if verdict == accepted}
        for span, verdict in self.segments.items():
            if verdict == accepted:
                pairs.update(product(range(*span[:2]), range(*span[2:])))
        return frozenset(pairs)


NO_VERDICTS = PositionVerdicts({}, {})
