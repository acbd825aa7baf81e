"""A run's groups in the page's compact form, as far as a budget allows."""

import heapq
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.model.frames import JUDGEMENT_KEYS
from paraext.runs.reader import Run

LONGEST_RESOLVED = 300  # Characters.
OLDER = re.compile("(?<![a-z])(old|older|before|original|draft|source)(?![a-z])", re.IGNORECASE)
NEWER = re.compile("(?<![a-z])(new|newer|after|revised|final|target)(?![a-z])", re.IGNORECASE)
Place = tuple[str, int]
Link = tuple[Any, ...]
Fragment = tuple[Any, ...]
Segment = tuple[Any, ...]


class Budget(NamedTuple):
    """The most that one page embeds."""

    groups: int = 5_000
    sentences: int = 200_000
    characters: int = 30_000_000
    links: int = 500_000
    fragments: int = 100_000
    segments: int = 300_000


class Group(NamedTuple):
    """What the page gets of a group. `totals` counts its records in the run.

    A document has its `name`, its `texts`, and each text's table row in `rows`. A link has two
    positions in the documents laid end to end, and a score. A fragment has two positions, its
    score and label, and for each side the start, the end and, if it differs, the resolved text.
    A segment has each side's first position and size, and a score. After those, each has its
    `JUDGEMENT_KEYS`, if it was judged. A sentence's `coverage` has the share, the missing spans,
    and its partners' positions and scores. `order` has the documents' indices, with the old or the
    source first. A group is `cut` if the budget ran out in it.
    """

    name: str
    documents: list[Record]
    links: list[Link]
    fragments: list[Fragment]
    totals: Counter[str]
    segments: list[Segment]
    coverage: list[tuple[Any, ...]]
    order: list[int]
    cut: bool

    def size(self) -> Budget:
        """Return how much of a budget the group takes."""
        texts = [text for document in self.documents for text in document["texts"]]
        counts = map(len, (self.links, self.fragments, self.segments))
        return Budget(1, len(texts), sum(map(len, texts)), *counts)


def read_groups(run: Run, names: Collection[str], budget: Budget) -> Iterator[Group]:
    """Yield the named groups, or all, in the run's order.

    The first that does not fit the budget is cut, and is the last. This works from records, not
    from `Result`s, so that it holds no more of a group than fits.
    """
    missing = set(names)
    for name, records in run.by_group():
        if names and name not in missing:
            continue
        totals: Counter[str] = Counter()
        streams = [
            _count_records(records[kind], kind, totals)
            for kind in ("table", "links", "fragments", "segments")
        ]
        table, links, fragments, segments = streams
        sentences = records["sentences"]
        rows = _first_rows(table, budget.sentences)
        documents = _documents(sentences, rows if totals["table"] else None, budget, totals)
        places = (
            (document["name"], index)
            for document in documents
            for index in range(len(document["texts"]))
        )
        positions = {place: position for position, place in enumerate(places)}
        best_links = _best_links(links, positions, budget.links)
        best_fragments = _best_fragments(fragments, positions, budget.fragments)
        coverage = list(_coverage(records["coverage"], positions))
        first_segments = list(islice(_segments(segments, positions), budget.segments))
        if not totals["sentences"]:
            continue
        missing.discard(name)
        for stream in streams:
            deque(stream, maxlen=0)  # Read to the end, so that `totals` counts every record.
        cut = len(positions) < totals["sentences"] or any(
            totals[kind] > getattr(budget, kind) for kind in ("links", "fragments", "segments")
        )
        order = _oldest_first(run, name, [document["name"] for document in documents])
        group = Group(
            name,
            documents,
            best_links,
            best_fragments,
            totals,
            first_segments,
            coverage,
            order,
            cut,
        )
        size = group.size()
        if size.sentences:
            yield group
        budget = Budget(*(left - used for left, used in zip(budget, size, strict=True)))
        if cut or not budget.groups:
            budget = Budget(0, 0, 0, 0, 0, 0)  # Read on only to check the remaining names.
        if not missing and (names or not budget.groups):
            return
    if missing:
        raise InputError(_no_such_group(run, min(missing)))


def _count_records(records: Iterable[Record], kind: str, totals: Counter[str]) -> Iterator[Record]:
    """Yield the records, counting each in `totals[kind]`."""
    for record in records:
        totals[kind] += 1
        yield record


def _no_such_group(run: Run, name: str) -> str:
    """Return the message for a group that the run lacks, with the reason if it was left out."""
    for entry in *run.manifest["failed"], *run.manifest["skipped"]:
        if entry["group"] == name and entry.get("doc") is None:
            return f"{run.folder} left out group {name!r}: {entry['reason']}"
    return f"{run.folder} has no group {name!r}"


def _first_rows(table: Iterable[Record], limit: int) -> dict[Place, int]:
    """Return each sentence's row, for as many whole rows as hold `limit` sentences."""
    rows: dict[Place, int] = {}
    for record in table:
        cells = zip(record["docs"], record["sentences"], strict=True)
        row = {cell: record["row"] for cell in cells if cell[1] >= 0}
        if len(rows) + len(row) > limit:
            break
        rows |= row
    return rows


def _documents(
    sentences: Iterable[Record], rows: dict[Place, int] | None, budget: Budget, totals: Counter[str]
) -> list[Record]:
    """Build the page's documents from as many whole rows as fit the budget.

    Sentences come by document, so the last rows are dropped whenever there is too much text. A
    skipped group has no `rows`, and each of its sentences gets its own.
    """
    documents: dict[str, Record] = {}
    row_heap: list[tuple[int, str]] = []  # A heap, with the last row on top.
    end = budget.sentences  # The first row that is left out.
    characters_left = budget.characters
    for position, record in enumerate(sentences):
        totals["sentences"] += 1
        name, text = record["doc"], record["text"]
        document = documents.setdefault(name, {"name": name, "texts": [], "rows": []})
        row = position if rows is None else rows.get((name, record["sentence"]), end)
        if row >= end:
            continue
        document["texts"].append(text)
        document["rows"].append(row)
        heapq.heappush(row_heap, (-row, name))
        characters_left -= len(text)
        while row_heap and (characters_left < 0 or -row_heap[0][0] >= end):
            document = documents[heapq.heappop(row_heap)[1]]
            end = document["rows"].pop()
            characters_left += len(document["texts"].pop())
    return list(documents.values())


def _pairs_on_page(
    records: Iterable[Record], positions: dict[Place, int]
) -> Iterator[tuple[int, int, Record]]:
    """Yield the two positions and the record of each pair whose sentences are on the page."""
    for record in records:
        a = positions.get((record["a"]["doc"], record["a"]["sentence"]))
        b = positions.get((record["b"]["doc"], record["b"]["sentence"]))
        if a is not None and b is not None:
            yield a, b, record


def _best_links(records: Iterable[Record], positions: dict[Place, int], limit: int) -> list[Link]:
    links = (
        (a, b, record["score"], *_judgement("links", record))
        for a, b, record in _pairs_on_page(records, positions)
    )
    return heapq.nlargest(limit, links, key=itemgetter(2))


def _best_fragments(
    records: Iterable[Record], positions: dict[Place, int], limit: int
) -> list[Fragment]:
    fragments = (
        (
            a,
            b,
            record["score"],
            record["label"],
            _span(record["a"]),
            _span(record["b"]),
            *_judgement("fragments", record),
        )
        for a, b, record in _pairs_on_page(records, positions)
    )
    return heapq.nlargest(limit, fragments, key=itemgetter(2))


def _segments(records: Iterable[Record], positions: dict[Place, int]) -> Iterator[Segment]:
    """Yield each segment whose sentences are all on the page."""
    for record in records:
        a, b = (
            [positions.get((side["doc"], k), -1) for k in side["sentences"]]
            for side in (record["a"], record["b"])
        )
        if min(a + b) >= 0:
            yield a[0], len(a), b[0], len(b), record["score"], *_judgement("segments", record)


def _coverage(records: Iterable[Record], positions: dict[Place, int]) -> Iterator[tuple[Any, ...]]:
    for record in records:
        if (record["doc"], record["sentence"]) in positions:
            partners = (
                ((partner["doc"], partner["sentence"]), partner["score"])
                for partner in record["partners"]
            )
            on_page = [(positions[place], score) for place, score in partners if place in positions]
            yield record["covered"], record["missing"], on_page


def _oldest_first(run: Run, group: str, names: list[str]) -> list[int]:
    """List the documents' indices in the order in which they were named, or as their names say."""
    if group in run.manifest.get("order", {}):
        return list(map(names.index, run.in_named_order(group, names)))
    ages = [bool(NEWER.search(name)) - bool(OLDER.search(name)) for name in names]
    return sorted(range(len(names)), key=ages.__getitem__)


def _judgement(kind: str, record: Record) -> list[Any]:
    """Return the values of a pair's judgement, or none if it was not judged."""
    if record.get("wording") is None:
        return []
    return [record.get(key) for key in JUDGEMENT_KEYS[kind]]


def _span(side: Record) -> tuple[int, int, str]:
    """Return a side's offsets and its resolved text, or "" if resolving changed nothing."""
    resolved = "" if side["resolved"] == side["text"] else side["resolved"]
    if len(resolved) > LONGEST_RESOLVED:
        resolved = resolved[:LONGEST_RESOLVED] + "…"
    return side["start"], side["end"], resolved
