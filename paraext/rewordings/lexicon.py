"""The lexicon of a run, in two passes over its links.

The first learns the rewordings from the stretches between equal words. The second knows them, and
so finds them inside longer stretches too, as "thou" and "you" in "thou art" and "you are".
"""

import heapq
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing

import msgspec

from paraext.base.errors import InputError
from paraext.model.lexicon import Example, Rewording, Usage
from paraext.model.results import Result
from paraext.model.sentences import Origin
from paraext.rewordings.counting import (
    FEWEST_PLACES,
    Site,
    WordedLink,
    count_places,
    occurrence_at,
    pooled,
    worded_links,
)
from paraext.rewordings.places import Occurrence, distinct_places
from paraext.rewordings.scoring import MIN_SCORE, scored
from paraext.rewordings.stretches import Words, differing_stretches, known_parts

EXAMPLES = 3
MOST_DOCS = 20  # For each side of an entry.
Partners = Mapping[str, Mapping[str, float]]


def lexicon_of(results: Iterable[Result], min_score: float | None = None) -> Iterator[Rewording]:
    """Yield the rewordings that recur, the commonest first. `results` is read twice."""
    partners = partners_in(results, min_score)
    if not partners:
        return
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE places (a, b, context, docs, example)")
        for result in results:
            rows = (_row(result.group, place) for place in known_places(result, partners))
            database.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?)", rows)
        database.execute("CREATE INDEX phrases ON places (a, b, context DESC)")
        query = "SELECT a, b, count(*) FROM places GROUP BY a, b HAVING count(*) >= ?"
        counted = database.execute(query, [FEWEST_PLACES]).fetchall()
        for a, b, count in sorted(counted, key=lambda row: (-row[2], -partners[row[0]][row[1]])):
            yield _entry(database, a, b, count, partners[a][b])


def partners_in(results: Iterable[Result], min_score: float | None = None) -> Partners:
    """Learn the smallest rewordings, and return each phrase's paraphrases with their scores."""
    lowest = MIN_SCORE if min_score is None else min_score
    if not 0 <= lowest <= 1:
        raise InputError(f"a rewording's score is from 0 to 1, so {lowest} cannot be the lowest")
    counts = pooled(count_places(links_of(result)) for result in results)
    scores = {(pair.a, pair.b): score for pair, score in scored(counts, lowest)}
    partners: dict[str, dict[str, float]] = {}
    for (a, b), score in scores.items():
        if not _is_made_of_others(a.split(), b.split(), scores.__contains__):
            partners.setdefault(a, {})[b] = partners.setdefault(b, {})[a] = score
    return partners


def links_of(result: Result) -> Iterator[WordedLink]:
    return worded_links(result.documents, result.alignment.pairs.tolist())


def known_places(result: Result, partners: Partners) -> list[list[Occurrence[Site]]]:
    """Find the distinct places of known rewordings in one group."""
    if not partners:
        return []
    occurrences = (
        occurrence_at(link, part)
        for link in links_of(result)
        for stretch in differing_stretches(link.a, link.b)
        for part in known_parts(link.a, link.b, stretch, partners)
    )
    return distinct_places(filter(None, occurrences))


def _is_made_of_others(
    a: list[str], b: list[str], is_known: Callable[[tuple[str, ...]], bool]
) -> bool:
    """Tell whether two phrases can be cut into two smaller rewordings."""

    def is_rewording(x: list[str], y: list[str]) -> bool:
        return is_known(tuple(sorted([" ".join(x), " ".join(y)])))

    return any(
        is_rewording(a[:i], b[:j]) and is_rewording(a[i:], b[j:])
        for i in range(1, len(a))
        for j in range(1, len(b))
    )


def _row(group: str, place: list[Occurrence[Site]]) -> tuple[str, str, int, bytes, bytes]:
    """Pack a place: its documents on each side, and its occurrence with most equal neighbours."""
    best = max((found.detail for found in place), key=lambda site: site.stretch.context)
    docs = [sorted({found.spots[side][0] for found in place}) for side in (0, 1)]
    packed = map(msgspec.msgpack.encode, (docs, example_at(group, best)))
    return *place[0].phrases, best.stretch.context, next(packed), next(packed)


def example_at(group: str, site: Site) -> Example:
    (a, b, origins), stretch = site
    return Example(group, _side(a, stretch.a, origins[0]), _side(b, stretch.b, origins[1]))


def _side(words: Words, phrase: range, origin: Origin) -> Usage:
    return Usage(*origin, words.sentence.text, *words.sentence.offsets(*words.tokens(phrase)))


def _entry(database: sqlite3.Connection, a: str, b: str, count: int, score: float) -> Rewording:
    """Gather a rewording's documents and its best examples from its places."""
    places = "FROM places WHERE a = ? AND b = ? ORDER BY context DESC, rowid"
    docs: list[Counter[str]] = [Counter(), Counter()]
    for (packed,) in database.execute(f"SELECT docs {places}", (a, b)):
        for uses, names in zip(docs, msgspec.msgpack.decode(packed), strict=True):
            uses.update(names)
    best = database.execute(f"SELECT example {places} LIMIT {EXAMPLES}", (a, b))
    examples = [msgspec.msgpack.decode(packed, type=Example) for (packed,) in best]
    by_side = {"phrase": _commonest(docs[0]), "paraphrase": _commonest(docs[1])}
    return Rewording(a, b, count, score, by_side, examples)


def _commonest(uses: Counter[str]) -> dict[str, int]:
    return dict(heapq.nsmallest(MOST_DOCS, uses.items(), key=lambda use: (-use[1], use[0])))
