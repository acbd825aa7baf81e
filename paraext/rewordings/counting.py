"""The first pass: counting the places where two phrases stand between the same neighbours."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import starmap
from typing import NamedTuple

from paraext.model.documents import Document, is_foreign_group, origins_of, sentences_of
from paraext.model.sentences import MOST_WORDS, Origin, Pair
from paraext.rewordings.places import Occurrence, distinct_places
from paraext.rewordings.stretches import Stretch, Words, differing_stretches

FEWEST_PLACES = 2
UNKNOWN_LANGUAGE = "und"


class WordedLink(NamedTuple):
    """The words of two linked sentences in one language, and where the sentences stand."""

    a: Words
    b: Words
    origins: tuple[Origin, Origin]


class Site(NamedTuple):
    """A stretch, and the link that it is in."""

    link: WordedLink
    stretch: Stretch


class Counts(NamedTuple):
    """What is known of two phrases: sums over the `places` where they stand for each other.

    `context` sums the equal words around them. `capitals_a` and `capitals_b` count the places
    where a phrase has a capital, and `all_a` and `all_b` those where it stands for anything.
    """

    a: str
    b: str
    language: str
    places: int
    context: int
    capitals_a: int
    capitals_b: int
    all_a: int = 0
    all_b: int = 0


def worded_links(documents: list[Document], links: Iterable[list[int]]) -> Iterator[WordedLink]:
    """Take the links within one language. A link is two positions in the documents, end to end."""
    by_default = UNKNOWN_LANGUAGE if is_foreign_group(documents) else "en"
    sentences = [
        sentence
        for document in documents
        for sentence in sentences_of(document, document.effective_language or by_default)
    ]
    origins = origins_of(documents)
    words_of = cache(Words)
    for i, j in links:
        pair = sentences[i], sentences[j]
        if is_comparable(pair):
            yield WordedLink(words_of(pair[0]), words_of(pair[1]), (origins[i], origins[j]))


def is_comparable(pair: Pair) -> bool:
    """Tell whether two sentences are in one language, and short enough to be searched."""
    a, b = pair
    return a.language == b.language and max(len(a.words), len(b.words)) <= MOST_WORDS


def occurrence_at(link: WordedLink, stretch: Stretch) -> Occurrence[Site] | None:
    """Make the occurrence of a stretch's two phrases, with its sides in their order."""
    a, b = link.a.phrase(stretch.a), link.b.phrase(stretch.b)
    if not (a and b):
        return None
    if b < a:
        a, b = b, a
        link = WordedLink(link.b, link.a, link.origins[::-1])
        stretch = stretch._replace(a=stretch.b, b=stretch.a)
    spots = (*link.origins[0], stretch.a.start), (*link.origins[1], stretch.b.start)
    return Occurrence((a, b), spots, Site(link, stretch))


def count_places(links: Iterable[WordedLink]) -> list[Counts]:
    """List the places of one group's short stretches."""
    occurrences = (
        occurrence_at(link, stretch)
        for link in links
        for stretch in differing_stretches(link.a, link.b)
        if stretch.is_short and not _is_a_swap(link, stretch)
    )
    return list(map(_counts_of, distinct_places(filter(None, occurrences))))


def _is_a_swap(link: WordedLink, stretch: Stretch) -> bool:
    """Tell whether each sentence has the other's words too, as in "first and last" turned round."""
    a, b = link.a.spellings, link.b.spellings
    return all(a[i] in b for i in stretch.a) and all(b[j] in a for j in stretch.b)


def _counts_of(place: list[Occurrence[Site]]) -> Counts:
    sites = [occurrence.detail for occurrence in place]
    return Counts(
        *place[0].phrases,
        language=sites[0].link.a.sentence.language,
        places=1,
        context=max(stretch.context for _, stretch in sites),
        capitals_a=all(link.a.is_capitalised(stretch.a) for link, stretch in sites),
        capitals_b=all(link.b.is_capitalised(stretch.b) for link, stretch in sites),
    )


def pooled(of_groups: Iterable[Iterable[Counts]], fewest: int = FEWEST_PLACES) -> Iterator[Counts]:
    """Add up the counts of all groups in a temporary database, and yield those that recur."""
    with closing(sqlite3.connect("")) as database:
        database.execute(f"CREATE TABLE places ({', '.join(Counts._fields)})")
        for counts in of_groups:
            database.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", counts)
        database.executescript(
            """
            CREATE TABLE totals (phrase PRIMARY KEY, places) WITHOUT ROWID;
            INSERT INTO totals SELECT a, count(*)
            FROM (SELECT a FROM places UNION ALL SELECT b FROM places) GROUP BY a;
            """
        )
        query = """
            SELECT a, b, min(language), count(*), sum(context), sum(capitals_a), sum(capitals_b),
                (SELECT places FROM totals WHERE phrase = a),
                (SELECT places FROM totals WHERE phrase = b)
            FROM places GROUP BY a, b HAVING count(*) >= ? ORDER BY a, b
        """
        yield from starmap(Counts, database.execute(query, [fewest]))
