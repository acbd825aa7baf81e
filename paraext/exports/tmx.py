"""Translation Memory eXchange 1.4."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from paraext import __version__
from paraext.exports.languages import Languages
from paraext.exports.rows import rows_of, text_of
from paraext.files.reading import Record
from paraext.runs.reader import Run

NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
SEGMENT_TYPES = {"links": "sentence", "fragments": "phrase", "segments": "block"}
# What a unit says of itself, and its variants with their languages.
Unit = tuple[Record, list[tuple[str, Record]]]


def write_tmx(
    file: IO[str], kind: str, units: Iterable[Unit], source: str, shown: Callable[[str], str]
) -> None:
    """Write the units as a translation memory whose source language is `source`."""
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="paraext" creationtoolversion="{__version__}" o-tmf="paraext" '
        f'segtype="{SEGMENT_TYPES[kind]}" datatype="plaintext" '
        f'adminlang="en" srclang={quoteattr(source)}/>\n<body>\n'
    )
    for record, variants in units:
        file.write(f"<tu>{_properties(record, 'group', 'score', 'label')}\n")
        for language, side in variants:
            about = _properties(side, "doc", "sentence", "sentences")
            text = _text(shown(side["text"]))
            file.write(f"  <tuv xml:lang={quoteattr(language)}>{about}<seg>{text}</seg></tuv>\n")
        file.write("</tu>\n")
    file.write("</body>\n</tmx>\n")


def segment_units(run: Run, languages: Languages) -> Iterator[Unit]:
    """Yield a unit for each segment.

    A group of three or more languages has one for each row instead, with its weakest score.
    """
    for result in run:
        if not result.segments or not languages.are_many(result.group):
            yield from languages.variants(map(asdict, result.segments))
            continue
        scores: dict[tuple[str, int], float] = {}
        for segment in result.segments:
            for place in ((side.doc, side.sentences[0]) for side in (segment.a, segment.b)):
                scores[place] = min(segment.score, scores.get(place, 1))
        names = [document.name for document in result.documents]
        for row in (row for row in rows_of(result) if len(row) > 1):
            score = min(scores.get((names[doc], k), 1) for doc, cell in row.items() for k in cell)
            sides: list[Record] = [
                {"doc": names[doc], "sentences": row[doc], "text": text_of(result, doc, row)}
                for doc in sorted(row)
            ]
            variants = [(languages.of(result.group, side["doc"]), side) for side in sides]
            variants.sort(key=lambda variant: languages.all.index(variant[0]))
            yield {"group": result.group, "score": score}, variants


def _properties(record: Record, *keys: str) -> str:
    given = ((key, record[key]) for key in keys if key in record)
    shown = ((k, " ".join(map(str, v)) if isinstance(v, list) else str(v)) for k, v in given)
    return "".join(f'<prop type="x-{key}">{_text(value)}</prop>' for key, value in shown)


def _text(text: str) -> str:
    return escape(NOT_XML.sub("\ufffd", text), {"\r": "&#13;"})
