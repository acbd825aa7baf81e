"""EPUB: the pages of a book in the order of its spine."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from paraext.base.errors import InputError
from paraext.files.binary import as_checked_zip
from paraext.files.reading import place
from paraext.inputs.prose import Prose, prose_of
from paraext.inputs.webpage import paragraphs_in

ENCRYPTION = "META-INF/encryption.xml"
NOT_THE_TEXT = "toc", "cover", "title-page"


def read_epub(path: Path, encoding: str) -> Prose:
    """Read a book's text. Its pages state their own encoding."""
    with as_checked_zip(path, "EPUB") as file, ZipFile(file) as book:
        pages = list(dict.fromkeys(_spine(book)))
        if ENCRYPTION in book.namelist():  # It also lists fonts that are merely scrambled.
            encrypted_files = _read_xml(book, ENCRYPTION).iterfind(".//{*}CipherReference")
            if {unquote(reference.get("URI", "")) for reference in encrypted_files} & {*pages}:
                raise InputError(
                    f"{place(path)} is encrypted (DRM); only a book without can be read"
                )
        page_paragraphs = (paragraphs_in(path, book.read(page), site=False) for page in pages)
        return prose_of(path, (paragraph for page in page_paragraphs for paragraph in page))


def _spine(book: ZipFile) -> Iterator[str]:
    """Yield the paths of the book's pages, in the order of reading.

    The contents, the cover and what is outside that order are left out.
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
        if "html" in item.get("media-type", "html") and not aside and href not in skipped:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(href)))


def _read_xml(book: ZipFile, name: str) -> Any:
    from defusedxml.ElementTree import fromstring

    return fromstring(book.read(name))
