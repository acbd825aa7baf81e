"""The sheet of pairs to label: its columns, and writing and reading it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from paraext.base.errors import InputError
from paraext.evaluation.labels import FRAGMENTS, SENTENCES, Scheme
from paraext.files.reading import Record, located
from paraext.files.tables import Cell, Row, read_table, unguarded, write_table
from paraext.runs.reader import Run

TEXTS = "text_a", "text_b"
PLACES = "group", "doc_a", "sentence_a", "doc_b", "sentence_b"
SPANS = "start_a", "end_a", "start_b", "end_b"
SENTENCE_COLUMNS = *TEXTS, "label", *PLACES
FRAGMENT_COLUMNS = "fragment_a", "fragment_b", "label", *TEXTS, *PLACES, *SPANS


class Side(NamedTuple):
    """A sentence, with the offsets of a fragment if the pair is one."""

    group: str
    doc: str
    sentence: int
    span: tuple[int, ...] = ()

    @property
    def whole(self) -> "Side":
        return self._replace(span=())


Key = frozenset[Side]


@dataclass
class Sheet:
    """`places` has each labelled pair's line, and `texts` each sentence's line and shown text."""

    path: Path
    scheme: Scheme = SENTENCES
    labels: dict[Key, str] = field(default_factory=dict)
    places: dict[Key, str] = field(default_factory=dict)
    texts: dict[Side, tuple[str, str]] = field(default_factory=dict)
    unlabelled: int = 0


def side_of(group: str, record: Record) -> Side:
    """Names are matched without regard to their spacing, which editors change."""
    names = " ".join(group.split()), " ".join(record["doc"].split())
    return Side(*names, record["sentence"])


def key_of(pair: Record) -> Key:
    """What identifies a link or a fragment pair, whichever side comes first."""
    return frozenset(
        side_of(pair["group"], s)._replace(span=(s["start"], s["end"]) if "start" in s else ())
        for s in (pair["a"], pair["b"])
    )


def write_sheet(file: IO[str], pairs: Iterable[Record], *, fragments: bool) -> None:
    """Each side of a fragment pair has its sentence under "context"."""
    columns = FRAGMENT_COLUMNS if fragments else SENTENCE_COLUMNS

    def cells(pair: Record) -> list[Cell]:
        row = {f"{name}_{s}": value for s in "ab" for name, value in pair[s].items()}
        if fragments:
            row |= {f"fragment_{s}": pair[s]["text"] for s in "ab"}
            row |= {f"text_{s}": pair[s]["context"] for s in "ab"}
        row |= {"group": pair["group"], "label": ""}
        return [row[column] for column in columns]

    file.write("\ufeff")  # Excel reads a CSV file as UTF-8 only if it has this mark.
    write_table(file, columns, map(cells, pairs))


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    sheet = Sheet(path)
    optional = *TEXTS, *SPANS, "fragment_a"
    for where, row in read_table(path, ("label", *PLACES), optional, encoding=encoding):
        if not row["label"].strip():
            sheet.unlabelled += bool(row["doc_a"].strip())  # A note or a total is no pair.
            continue
        sheet.scheme = FRAGMENTS if row.keys() & {*SPANS, "fragment_a"} else SENTENCES
        with located(where):
            label = sheet.scheme.parse(row["label"])
            sides = {s: _side(row, s, spans=sheet.scheme is FRAGMENTS) for s in "ab"}
            key = frozenset(sides.values())
            if sheet.labels.setdefault(key, label) != label:
                raise InputError(f"the same pair has another label at {sheet.places[key]}")
        sheet.places.setdefault(key, where)
        for s, side in sides.items():
            sheet.texts.setdefault(side.whole, (where, row.get(f"text_{s}", "")))
    if not sheet.labels:
        raise InputError(f"{path}: no row has a label; fill in the label column")
    return sheet


def _side(row: Row, s: str, *, spans: bool) -> Side:
    group, doc = (unguarded(row[column].strip()) for column in ("group", f"doc_{s}"))
    side = side_of(group, {"doc": doc, "sentence": _index(row, f"sentence_{s}")})
    if spans:
        return side._replace(span=(_index(row, f"start_{s}"), _index(row, f"end_{s}")))
    return side


def _index(row: Row, column: str) -> int:
    if column not in row:
        raise InputError(f"a sheet of fragments needs the column {column}")
    if not (match := re.fullmatch(r"'?(\d{1,18})(?:[.,]00?)?", row[column].strip())):
        raise InputError(f"{column} must be a whole number from 0, not {row[column]!r:.40}")
    return int(match[1])


def check_sheet(sheet: Sheet, run: Run) -> None:
    """A sheet from another corpus, or with altered names, would count as pairs that were missed."""
    unseen = dict(sheet.texts)
    for record in run.records("sentences"):
        where, shown = unseen.pop(side_of(record["group"], record), ("", ""))
        if shown.strip() and _letters(shown) != _letters(record["text"]):
            raise InputError(
                f"{where}: in {run.folder}, sentence {record['sentence']} of {record['doc']!r} is "
                f"{record['text']!r}, not {shown!r}; the sheet must show the run's text"
            )
    for side, (where, _) in unseen.items():
        raise InputError(
            f"{where}: {run.folder} has no sentence {side.sentence} in document {side.doc!r} of "
            f"group {side.group!r}; the sheet is from another corpus, or a name was changed"
        )


def _letters(text: str) -> str:
    """What is left of a text after any spreadsheet and any encoding."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())
