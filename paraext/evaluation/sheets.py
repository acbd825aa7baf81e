"""The sheet of pairs to label: its columns, and writing and reading it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from paraext.base.errors import InputError
from paraext.evaluation.labels import FRAGMENTS, SENTENCES, Scheme
from paraext.files.reading import Record, locate_errors
from paraext.files.tables import Cell, Row, read_table, unguard_cell, write_table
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
        """The sentence alone, without the offsets."""
        return self._replace(span=())


Key = frozenset[Side]


@dataclass
class Sheet:
    """One labeller's sheet.

    `places` has each labelled pair's line, and `texts` each sentence's line and shown text.
    """

    path: Path
    scheme: Scheme = SENTENCES
    labels: dict[Key, str] = field(default_factory=dict)
    places: dict[Key, str] = field(default_factory=dict)
    texts: dict[Side, tuple[str, str]] = field(default_factory=dict)
    unlabelled: int = 0


def side_of(group: str, record: Record) -> Side:
    """Make the side for a record's sentence. Spacing in names is evened, as editors change it."""
    names = " ".join(group.split()), " ".join(record["doc"].split())
    return Side(*names, record["sentence"])


def key_of(pair: Record) -> Key:
    """Return what identifies a link or a fragment pair, whichever side comes first."""
    sides = []
    for record in pair["a"], pair["b"]:
        span = (record["start"], record["end"]) if "start" in record else ()
        sides.append(side_of(pair["group"], record)._replace(span=span))
    return frozenset(sides)


def write_sheet(file: IO[str], pairs: Iterable[Record], *, fragments: bool) -> None:
    """Write pairs as a CSV sheet with an empty label column.

    Each side of a fragment pair must have its sentence under "context".
    """
    columns = FRAGMENT_COLUMNS if fragments else SENTENCE_COLUMNS

    def cells(pair: Record) -> list[Cell]:
        row = {f"{name}_{suffix}": value for suffix in "ab" for name, value in pair[suffix].items()}
        if fragments:
            row |= {f"fragment_{suffix}": pair[suffix]["text"] for suffix in "ab"}
            row |= {f"text_{suffix}": pair[suffix]["context"] for suffix in "ab"}
        row |= {"group": pair["group"], "label": ""}
        return [row[column] for column in columns]

    file.write("\ufeff")  # Excel reads a CSV file as UTF-8 only if it has a byte order mark.
    write_table(file, columns, map(cells, pairs))


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    """Read a labelled sheet. Its columns tell whether it is of sentences or of fragments."""
    sheet = Sheet(path)
    optional = *TEXTS, *SPANS, "fragment_a"
    for where, row in read_table(path, ("label", *PLACES), optional, encoding=encoding):
        if not row["label"].strip():
            if row["doc_a"].strip():  # A note or a total is no pair.
                sheet.unlabelled += 1
            continue
        sheet.scheme = FRAGMENTS if row.keys() & {*SPANS, "fragment_a"} else SENTENCES
        with locate_errors(where):
            label = sheet.scheme.parse(row["label"])
            sides = {
                suffix: _read_side(row, suffix, spans=sheet.scheme is FRAGMENTS) for suffix in "ab"
            }
            key = frozenset(sides.values())
            if sheet.labels.setdefault(key, label) != label:
                raise InputError(f"the same pair has another label at {sheet.places[key]}")
        sheet.places.setdefault(key, where)
        for suffix, side in sides.items():
            sheet.texts.setdefault(side.whole, (where, row.get(f"text_{suffix}", "")))
    if not sheet.labels:
        raise InputError(f"{path}: no row has a label; fill in the label column")
    return sheet


def _read_side(row: Row, suffix: str, *, spans: bool) -> Side:
    """Read side "a" or "b" of a row."""
    group, doc = (unguard_cell(row[column].strip()) for column in ("group", f"doc_{suffix}"))
    side = side_of(group, {"doc": doc, "sentence": _read_index(row, f"sentence_{suffix}")})
    if spans:
        return side._replace(
            span=(_read_index(row, f"start_{suffix}"), _read_index(row, f"end_{suffix}"))
        )
    return side


def _read_index(row: Row, column: str) -> int:
    """Read a whole number, which a spreadsheet may have saved as '3 or 3.0."""
    if column not in row:
        raise InputError(f"a sheet of fragments needs the column {column}")
    match = re.fullmatch(r"'?(\d{1,18})(?:[.,]00?)?", row[column].strip())
    if not match:
        raise InputError(f"{column} must be a whole number from 0, not {row[column]!r:.40}")
    return int(match[1])


def check_sheet(sheet: Sheet, run: Run) -> None:
    """Refuse a sheet whose sentences are not the run's.

    A sheet from another corpus, or with altered names, would count as pairs that were missed.
    """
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
    """Reduce a text to ASCII letters and digits, which survive any spreadsheet and any encoding."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())
