"""EPUB: the pages of a book in the order of its spine."""

import posixpath
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from paraext.base.errors import InputError
from paraext.files.binary import as_checked_zip
from paraext.files.reading import place
from paraext.inputs.prose import Prose, prose_of
from paraext.inputs.webpage import decode

ENCRYPTION = "META-INF/encryption.xml"
NOT_THE_TEXT = "toc", "cover", "title-page"


def read_epub(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read a book's text. Its pages state their own encoding."""
    with as_checked_zip(path, "EPUB") as file, ZipFile(file) as book:
        pages = list(dict.fromkeys(_spine(book, everything)))
        if ENCRYPTION in book.namelist():  # It also lists fonts that are merely scrambled.
            encrypted_files = _read_xml(book, ENCRYPTION).iterfind(".//{*}CipherReference")
            if {unquote(reference.get("URI", "")) for reference in encrypted_files} & {*pages}:
                raise InputError(
                    f"{place(path)} is encrypted (DRM); only a book without can be read"
                )
        by_page = (_paragraphs(path, book, page, everything) for page in pages)
        return prose_of(path, chain.from_iterable(by_page))


def _paragraphs(path: Path, book: ZipFile, page: str, everything: bool) -> Iterator[str]:
    from paraext.inputs import markup

    text, is_garbled = decode(path, book.read(page))
    if is_garbled:
        raise ValueError(f"{page} is not in the encoding that it states")
    root = markup.parse(path, text, is_xml=True)
    if everything:
        markup.spell_out_layout(root)
    else:
        markup.remove_asides(root)
    return markup.paragraphs_of(root, menus=everything)


def _spine(book: ZipFile, everything: bool) -> Iterator[str]:
    """Yield the paths of the book's pages, in the order of reading.

    Only `everything` has the contents, the cover and what is outside that order.
    """
    package_path = _read_xml(book, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = _read_xml(book, package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    guide = package.iterfind("{*}guide/{*}reference")
    skipped = {
        reference.get("href") for reference in guide if reference.get("type") in NOT_THE_TEXT
    }
    for entry in package.iterfind("{*}spine/{*}itemref"):
        item = items[entry.get("idref")]
        href = item.get("href")
        aside = entry.get("linear") == "no" or "nav" in item.get("properties", "").split()
        if "html" in item.get("media-type", "html") and (
            everything or not (aside or href in skipped)
        ):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(href)))


def _read_xml(book: ZipFile, name: str) -> Any:
    from lxml import etree

    return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False))
