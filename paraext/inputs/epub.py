"""EPUB: the pages of a book in the order of its spine."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from paraext.base.errors import InputError
from paraext.files.binary import zipped
from paraext.files.reading import place
from paraext.inputs.prose import Prose, prose_of
from paraext.inputs.webpage import paragraphs_in

ENCRYPTION = "META-INF/encryption.xml"
NOT_THE_TEXT = "toc", "cover", "title-page"


def read_epub(path: Path, encoding: str) -> Prose:
    with zipped(path, "EPUB") as file, ZipFile(file) as book:
        pages = list(dict.fromkeys(_spine(book)))
        if ENCRYPTION in book.namelist():  # It also lists fonts that are merely scrambled.
            locked = _xml(book, ENCRYPTION).iterfind(".//{*}CipherReference")
            if {unquote(own.get("URI", "")) for own in locked} & {*pages}:
                raise InputError(
                    f"{place(path)} is encrypted (DRM); only a book without can be read"
                )
        found = (paragraphs_in(path, book.read(page), site=False) for page in pages)
        return prose_of(path, (paragraph for page in found for paragraph in page))


def _spine(book: ZipFile) -> Iterator[str]:
    """Without the contents, the cover and what is outside the order of reading."""
    name = _xml(book, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = _xml(book, name)
    items = {own.get("id"): own for own in package.iterfind("{*}manifest/{*}item")}
    guide = package.iterfind("{*}guide/{*}reference")
    skipped = {own.get("href") for own in guide if own.get("type") in NOT_THE_TEXT}
    for entry in package.iterfind("{*}spine/{*}itemref"):
        item = items[entry.get("idref")]
        href = item.get("href")
        aside = entry.get("linear") == "no" or "nav" in item.get("properties", "").split()
        if "html" in item.get("media-type", "html") and not aside and href not in skipped:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(href)))


def _xml(book: ZipFile, name: str) -> Any:
    from defusedxml.ElementTree import fromstring

    return fromstring(book.read(name))
