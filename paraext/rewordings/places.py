"""The distinct places of a group where two phrases stand for each other."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
Spot = tuple[str, int, int]  # A document, a sentence of it, and where a phrase starts in that.


class Occurrence(NamedTuple, Generic[T]):
    """Two phrases in one link, in alphabetical order, with their `spots` and any `detail`."""

    phrases: tuple[str, str]
    spots: tuple[Spot, Spot]
    detail: T


def distinct_places(occurrences: Iterable[Occurrence[T]]) -> list[list[Occurrence[T]]]:
    """Sort a group's occurrences into places. Those of two phrases that share a spot are one place.

    So a verse that one translation has with "isle", and four with "island", counts once.
    """
    by_phrases = defaultdict(list)
    for occurrence in occurrences:
        by_phrases[occurrence.phrases].append(occurrence)
    return [place for same in by_phrases.values() for place in _connected(same)]


def _connected(occurrences: list[Occurrence[T]]) -> list[list[Occurrence[T]]]:
    if len(occurrences) == 1:
        return [occurrences]
    at_spot = defaultdict(list)
    for index, occurrence in enumerate(occurrences):
        for spot in occurrence.spots:
            at_spot[spot].append(index)
    places = []
    for occurrence in occurrences:
        members: set[int] = set()
        spots = list(occurrence.spots)
        while spots:
            for index in at_spot.pop(spots.pop(), ()):
                members.add(index)
                spots += occurrences[index].spots
        if members:
            places.append([occurrences[index] for index in sorted(members)])
    return places
