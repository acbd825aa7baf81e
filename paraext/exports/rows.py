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
    """Write each group as a table, with a header of its own, since their documents differ."""
    for number, result in enumerate(result for result in run if result.documents):
        if number:
            file.write("\n")
        names = [document.name for document in result.documents]
        rows = (
            [result.group, *(shown(text_of(result, doc, row)) for doc in range(len(names)))]
            for row in rows_of(result)
        )
        write_table(file, ["group", *names], rows, separator="\t")


def text_of(result: Result, doc: int, row: Row) -> str:
    """Join one document's sentences in a row."""
    return " ".join(result.documents[doc].sentences[index] for index in row.get(doc, ()))


def rows_of(result: Result) -> Iterator[Row]:
    """Deal all sentences into rows, by the segments, or else by the table and the links."""
    lengths = [len(document.sentences) for document in result.documents]
    table, pairs, _ = (
        links_of(segment_spans_of(result), lengths) if result.segments else result.alignment
    )
    rows: list[Row] = [{doc: [k] for doc, k in enumerate(row) if k >= 0} for row in table.tolist()]
    rows = rows or [{doc: [k]} for doc, length in enumerate(lengths) for k in range(length)]
    places = [(doc, k) for doc, length in enumerate(lengths) for k in range(length)]
    row_of = {
        (doc, cell[0]): number for number, row in enumerate(rows) for doc, cell in row.items()
    }
    partners: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for a, b in pairs.tolist():
        partners[places[a]].append(places[b])
        partners[places[b]].append(places[a])

    def is_drawn_to(place: tuple[int, int], other: int) -> bool:
        """Say whether the sentence is linked to half of that row's other documents."""
        linked = {doc for doc, k in partners[place] if row_of[doc, k] == other}
        return bool(linked) and 2 * len(linked) >= len(rows[other].keys() - {place[0]})

    neighbours = [(earlier, later) for earlier, later in pairwise(places) if earlier[0] == later[0]]
    for earlier, later in *neighbours, *neighbours[::-1]:
        first, second = row_of[earlier], row_of[later]
        if first != second and (is_drawn_to(earlier, second) or is_drawn_to(later, first)):
            # The fuller row keeps its place, and no sentence may pass one of its own document.
            fuller, emptied = sorted((first, second), key=lambda number: -len(rows[number]))
            if all(rows[emptied].keys().isdisjoint(rows[k]) for k in range(first + 1, second)):
                for doc, cell in rows[emptied].items():
                    rows[fuller][doc] = sorted(rows[fuller].get(doc, []) + cell)
                    row_of |= {(doc, k): fuller for k in cell}
                rows[emptied] = {}
    return filter(None, rows)
