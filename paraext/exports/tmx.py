"""Translation Memory eXchange 1.4."""

import re
from collections.abc import Iterable, Sequence
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from paraext import __version__
from paraext.files.reading import Record

NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_tmx(
    file: IO[str], kind: str, records: Iterable[Record], languages: Sequence[str]
) -> None:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="paraext" creationtoolversion="{__version__}" o-tmf="paraext" '
        f'segtype="{"sentence" if kind == "links" else "phrase"}" datatype="plaintext" '
        f'adminlang="en" srclang={quoteattr(languages[0])}/>\n<body>\n'
    )
    for record in records:
        file.write(f"<tu>{_properties(record, 'group', 'score', 'label')}\n")
        for side, language in zip((record["a"], record["b"]), languages, strict=True):
            about, text = _properties(side, "doc", "sentence"), _text(side["text"])
            file.write(f"  <tuv xml:lang={quoteattr(language)}>{about}<seg>{text}</seg></tuv>\n")
        file.write("</tu>\n")
    file.write("</body>\n</tmx>\n")


def _properties(record: Record, *keys: str) -> str:
    given = (key for key in keys if key in record)
    return "".join(f'<prop type="x-{key}">{_text(str(record[key]))}</prop>' for key in given)


def _text(text: str) -> str:
    return escape(NOT_XML.sub("\ufffd", text), {"\r": "&#13;"})
