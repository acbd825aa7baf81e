"""HTML: all of a page that is prose, and of any other its article."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from paraext.base.errors import InputError
from paraext.files.binary import as_plain_file
from paraext.files.encodings import encoding_of
from paraext.files.reading import (
    MOST_CHARACTERS,
    not_text_advice,
    place,
    read_text,
    too_long_error,
    without_gz,
)
from paraext.inputs.prose import Prose, prose_of

if TYPE_CHECKING:
    from paraext.inputs.markup import Element

MOST_LINKED = 0.02  # Of the text of a page that is all prose: the share in links to other pages.
LONGEST_NOTICE = 1_500  # Characters.
SHORTEST_ARTICLE, LONGEST_ARTICLE = 250, 200_000  # Characters. A longer page is a book.
SITE_LINKS = "//a[@href and not(starts-with(@href, '#') or ancestor::p)]"
BOXES = "body/*[self::div or self::section][@id or @class][not(.//h1 | .//h2 | .//h3 | .//h4)]"


def read_webpage(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read a web page. Its own statement of its encoding counts, unless the user names one."""
    from paraext.inputs import markup  # lxml is slow to import.

    if encoding_of(path, encoding):
        text, is_garbled = read_text(path, encoding), False
    else:
        with as_plain_file(path, "HTML") as file, file.open("rb") as raw:
            text, is_garbled = decode(path, raw.read(MOST_CHARACTERS))
    root = markup.parse(path, text, is_xml=without_gz(path).suffix.lower() == ".xhtml")
    if everything:
        markup.spell_out_layout(root)
    prose = prose_of(path, markup.paragraphs_of(root, menus=True) if everything else _story(root))
    if is_garbled and "\ufffd" in prose.text:
        raise InputError(f"{place(path)}: {not_text_advice(path, 'utf-8')}")
    return prose


def decode(path: Path, data: bytes) -> tuple[str, bool]:
    """Decode a page as browsers do, by its label. Also tells whether some bytes were no text."""
    from w3lib.encoding import html_body_declared_encoding, html_to_unicode

    if len(data) >= MOST_CHARACTERS:
        raise too_long_error(place(path), "document")
    label = None if html_body_declared_encoding(data) else "text/html; charset=utf-8"  # No guess.
    _, text = html_to_unicode(label, data)
    if "\0" in text:
        raise InputError(f"{place(path)}: {not_text_advice(path, 'utf-8', text)}")
    return text, "\ufffd" in text and "\ufffd".encode() not in data


def _story(root: "Element") -> Iterator[str]:
    """Yield the paragraphs of a page without the site around them."""
    from paraext.inputs.markup import paragraphs_of, remove_asides

    length = _length(root)
    linked = sum(map(_length, root.xpath(SITE_LINKS)))
    is_on_a_site = linked > MOST_LINKED * length and len(root.xpath("//a[@href]")) > 3
    if is_on_a_site and length < LONGEST_ARTICLE and (article := _article(root)):
        yield from article
        return
    remove_asides(root)
    mains = root.xpath("//main") or root.xpath("//article")
    boxes = [box for box in root.xpath(BOXES) if 0 < _length(box) < LONGEST_NOTICE]
    if len(mains) == 1 and (mains[0].tag == "main" or 2 * _length(mains[0]) > length):
        root = mains[0]
    elif boxes and SHORTEST_ARTICLE < length < LONGEST_ARTICLE:
        # The extractor tells a notice from a stanza.
        kept = "".join("".join(_article(root)).split())
        for box in boxes:
            if kept and not any(
                "".join(text.split()) in kept for text in box.itertext() if text.strip()
            ):
                box.clear(keep_tail=True)
    yield from paragraphs_of(root)


def _article(root: "Element") -> list[str]:
    """List the paragraphs that trafilatura takes for the page's article."""
    from trafilatura import bare_extraction

    from paraext.inputs.markup import paragraphs_of

    page = deepcopy(root)
    for note in page.xpath("//sup[a] | //a/sup"):
        note.clear(keep_tail=True)
    found = bare_extraction(page, favor_precision=True, include_comments=False)
    return list(filter(None, paragraphs_of(found.body))) if found else []  # type: ignore[union-attr]


def _length(element: "Element") -> int:
    return sum(len(text.strip()) for text in element.itertext())
