"""A run's distinct phrase pairs: its fragments, and the rewordings of its lexicon."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from paraext.files.reading import Record
from paraext.model.lexicon import Rewording
from paraext.model.results import NO_LABEL, Relation, turned
from paraext.rewordings.places import Occurrence, distinct_places
from paraext.text.tokens import forms_of, text_of


class PhrasePair(NamedTuple):
    """Two phrases and their distinct places, with the rest from their best instance."""

    phrase: str
    paraphrase: str
    label: str
    places: int
    score: float
    relation: Relation | None


def distinct_phrases(
    fragments: Iterable[Record], rewordings: Iterable[Rewording]
) -> Iterator[PhrasePair]:
    """Yield each pair once, whatever its case and direction, the commonest first.

    One that is both a fragment and a rewording has the higher of its two counts.
    """
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE pairs (a, b, label, score, relation, cut, counted)")
        insert = "INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, ?)"
        for _, of_group in groupby(fragments, itemgetter("group")):
            for place in distinct_places(map(_occurrence, of_group)):
                best = max(place, key=lambda occurrence: occurrence.detail[1])
                database.execute(insert, (*best.phrases, *best.detail, 1, 0))
        rows = ((x.phrase, x.paraphrase, NO_LABEL, x.score, None, 0, x.count) for x in rewordings)
        database.executemany(insert, rows)
        # The other columns are those of the row with the highest rank.
        query = """
            SELECT a, b, label, max(sum(cut), sum(counted)), score, relation, max(1e6 * cut + score)
            FROM pairs WHERE a != b GROUP BY a, b ORDER BY 4 DESC, 5 DESC, a, b
        """
        for row in database.execute(query):
            yield PhrasePair(*row[:-1])


def _occurrence(fragment: Record) -> Occurrence[tuple[str, float, Relation | None]]:
    sides = fragment["a"], fragment["b"]
    a, b = (text_of(forms_of(side["text"])) for side in sides)
    first, second = ((side["doc"], side["sentence"], side["start"]) for side in sides)
    relation = fragment.get("relation") if a <= b else turned(fragment.get("relation"))
    detail = fragment["label"], fragment["score"], relation
    return Occurrence((min(a, b), max(a, b)), (first, second), detail)
