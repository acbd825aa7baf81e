"""A group's documents side by side, with several sentences in a cell where the others have one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import IO

from paraext.files.tables import write_table
from paraext.model.results import Result
from paraext.runs.reader import Run
from paraext.segments.links import links_of, segment_spans_of

Row = dict[int, list[int]]  # For a document's number, its sentences.


def write_rows(file: IO[str], run: Run, shown: Callable[[str], str]) -> None:
    """Groups have documents of other names, so each has a header of its own."""
    for number, result in enumerate(own for own in run if own.documents):
        file.write("\n" * bool(number))
        names = [own.name for own in result.documents]
        rows = (
            [result.group, *(shown(text_of(result, doc, row)) for doc in range(len(names)))]
            for row in rows_of(result)
        )
        write_table(file, ["group", *names], rows, separator="\t")


def text_of(result: Result, doc: int, row: Row) -> str:
    return " ".join(result.documents[doc].sentences[index] for index in row.get(doc, ()))


def rows_of(result: Result) -> Iterator[Row]:
    """Each sentence is in one. They follow from the segments, or else from the table and links."""
    lengths = [len(own.sentences) for own in result.documents]
    table, pairs, _ = (
        links_of(segment_spans_of(result), lengths) if result.segments else result.alignment
    )
    rows: list[Row] = [{d: [k] for d, k in enumerate(own) if k >= 0} for own in table.tolist()]
    rows = rows or [{doc: [k]} for doc, length in enumerate(lengths) for k in range(length)]
    places = [(doc, k) for doc, length in enumerate(lengths) for k in range(length)]
    home = {(doc, own[0]): number for number, row in enumerate(rows) for doc, own in row.items()}
    partners: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for a, b in pairs.tolist():
        partners[places[a]].append(places[b])
        partners[places[b]].append(places[a])

    def draws(place: tuple[int, int], other: int) -> bool:
        """Whether the sentence is linked to half of that row's other documents."""
        linked = {doc for doc, k in partners[place] if home[doc, k] == other}
        return bool(linked) and 2 * len(linked) >= len(rows[other].keys() - {place[0]})

    neighbours = [(p, q) for p, q in pairwise(places) if p[0] == q[0]]
    for p, q in *neighbours, *neighbours[::-1]:
        first, second = home[p], home[q]
        if first != second and (draws(p, second) or draws(q, first)):
            shared = rows[first].keys() & rows[second].keys()
            if all(rows[first][doc][-1] + 1 == rows[second][doc][0] for doc in shared):
                # The fuller row keeps its place.
                kept, gone = sorted((first, second), key=lambda number: -len(rows[number]))
                for doc, own in rows[gone].items():
                    rows[kept][doc] = sorted(rows[kept].get(doc, []) + own)
                    home |= {(doc, k): kept for k in own}
                rows[gone] = {}
    return filter(None, rows)
