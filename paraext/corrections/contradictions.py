"""Verdicts that cannot both be right. The report's `contradictions.js` has the same rules."""

from collections import defaultdict
from collections.abc import Iterator

from paraext.model.verdicts import ReviewedPair, Side, Verdicts


def contradictions(verdicts: Verdicts) -> Iterator[tuple[ReviewedPair, ReviewedPair]]:
    """Yield each accepted pair with a rejected one inside it, or a segment that overlaps it."""
    holders: dict[tuple[str, int, str], list[ReviewedPair]] = defaultdict(list)
    for pair, accepted in verdicts.items():
        if accepted and pair.kind != "fragments":
            claims = list(_claims(pair))
            if pair.kind == "segments":
                others = dict.fromkeys(other for claim in claims for other in holders[claim])
                yield from ((other, pair) for other in others if other.kind == "segments")
            for claim in claims:
                holders[claim].append(pair)
    for pair, accepted in verdicts.items():
        if not accepted and pair.kind != "fragments":
            for holder in holders[next(_claims(pair))]:
                if _holds(holder.a, pair.a) and _holds(holder.b, pair.b):
                    yield holder, pair


def _claims(pair: ReviewedPair) -> Iterator[tuple[str, int, str]]:
    """Yield each of a pair's sentences, with the document of its partners."""
    for side, other in (pair.a, pair.b), (pair.b, pair.a):
        yield from ((side.doc, index, other.doc) for index in range(side.start, side.end))


def _holds(outer: Side, inner: Side) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
