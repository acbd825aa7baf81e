"""The records of a corrections file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from paraext.base.errors import InputError
from paraext.files.reading import Record, locate_errors, read_records
from paraext.inputs.sources import name_in
from paraext.model.documents import DEFAULT_GROUP, check_text
from paraext.model.verdicts import Kind, Side

Index = Annotated[int, msgspec.Meta(ge=0)]
VERDICTS = {"accept": True, "reject": False}


class _Side(msgspec.Struct):
    sentence: Index | None = None
    sentences: list[Index] | None = None
    text: str | None = None
    start: Index | None = None
    end: Index | None = None


class Correction(NamedTuple):
    """A correction as it stands in its file. Its sentences may have moved since."""

    where: str
    group: str
    kind: Kind
    sides: list[tuple[Side, str | None]]  # With their texts.
    accepted: bool | None  # None takes back an earlier verdict.
    stale: bool = False  # It once had no place, so its indices are older than the others'.
    source: Path | None = None


def read_corrections(paths: Iterable[Path]) -> Iterator[Correction]:
    """Read corrections files, as UTF-8 like the report saves them.

    A record with an empty verdict is skipped, unless it says that its verdict is "removed".
    """
    for path in paths:
        for where, record in read_records(path):
            verdict = record.get("verdict", "missing")
            if verdict is not None and str(verdict).strip():
                yield correction_from_record(where, record)._replace(source=path)
            elif record.get("removed") is True:
                correction = correction_from_record(where, record | {"verdict": "reject"})
                yield correction._replace(accepted=None, source=path)


def correction_from_record(where: str, record: Record) -> Correction:
    """Check a record of a corrections file, and return its correction."""
    with locate_errors(where):
        verdict = str(record.get("verdict")).strip().lower()
        if verdict not in VERDICTS:
            given = f", not {record['verdict']!r:.40}" if "verdict" in record else ""
            raise InputError(f'a correction needs the "verdict" "accept" or "reject"{given}')
        group = DEFAULT_GROUP if record.get("group") is None else name_in(record, "group")
        kinds, sides = zip(*(_side(record, key) for key in "ab"), strict=True)
        if "fragments" in kinds and len(set(kinds)) > 1:
            raise InputError('both sides of a fragment need "start" and "end"')
        if sides[0][0].doc == sides[1][0].doc:
            raise InputError(f"both sides are in {sides[0][0].doc!r}; a pair joins two documents")
    return Correction(
        where, group, max(kinds), list(sides), VERDICTS[verdict], record.get("stale") is True
    )


def record_of(correction: Correction) -> Record:
    """Turn a correction back into its record."""

    def side(place: Side, text: str | None) -> Record:
        indices = {"sentences": list(range(place.start, place.end))}
        record: Record = indices if correction.kind == "segments" else {"sentence": place.start}
        record |= dict(zip(("start", "end"), place.span, strict=False))
        return {"doc": place.doc, **record} | ({} if text is None else {"text": text})

    a, b = (side(place, text) for place, text in correction.sides)
    verdict: Record = {"verdict": "accept" if correction.accepted else "reject"}
    if correction.accepted is None:
        verdict = {"verdict": None, "removed": True}
    stale = {"stale": True} if correction.stale else {}
    return {"group": correction.group, "a": a, "b": b, **verdict, **stale}


def _side(record: Record, key: str) -> tuple[Kind, tuple[Side, str | None]]:
    try:
        fields = msgspec.convert(record.get(key), _Side, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f'"{key}" must have "doc", "sentence" and "text": {error}') from None
    indices = fields.sentences or ([] if fields.sentence is None else [fields.sentence])
    if not indices or indices != list(range(indices[0], indices[0] + len(indices))):
        raise InputError(f'"{key}" needs a "sentence", or "sentences" that follow each other')
    span = tuple(edge for edge in (fields.start, fields.end) if edge is not None)
    if span and (len(span) < 2 or span[0] >= span[-1] or fields.sentences):
        raise InputError(f'"{key}" of a fragment needs one "sentence", a "start" and a later "end"')
    side = Side(name_in(record[key], "doc"), indices[0], indices[-1] + 1, span)
    kind: Kind = "fragments" if span else "segments" if fields.sentences else "links"
    return kind, (side, fields.text and check_text(fields.text))
