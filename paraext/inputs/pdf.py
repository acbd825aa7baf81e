"""PDF: the text layer, as lines with their places."""

import logging
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from typing import Any

from paraext.base.errors import InputError
from paraext.files.binary import as_plain_file, check_unpacked, encrypted_error
from paraext.files.reading import MOST_CHARACTERS, place, too_long_error
from paraext.inputs.layout import Line, paragraphs_of, without_margins
from paraext.inputs.prose import Prose, prose_of

log = logging.getLogger("paraext")
END_HYPHEN = "\x02"  # PDFium's character for a hyphen and the line break after it.
STREAM, END_OF_STREAM = re.compile(rb">>\s*stream\r?\n"), re.compile(rb"endstream")
LARGEST_STREAM = 24 << 20  # Bytes. PDFium takes up to forty times as much to draw one.
_PDFIUM = threading.Lock()  # It is not thread-safe, even between documents.


def read_pdf(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read the text layer as paragraphs, and say what is left out.

    With `everything`, running heads and footnotes follow the text.
    """
    with as_plain_file(path, "PDF") as file:
        data = file.read_bytes()
        _check_streams(path, data)
        with _PDFIUM:
            pages, picture_pages = _read_pages(path, data)
    body, asides = without_margins(pages)
    prose = prose_of(path, [*paragraphs_of(body), *asides * everything])
    advice = "run OCR on it first, as with OCRmyPDF"
    if not prose.text:
        raise InputError(f"{place(path)} has no text layer, as in a scan; {advice}")
    if picture_pages:
        message = "%s has only a picture on %d of its %d pages; if those are scans, %s"
        log.warning(message, place(path), picture_pages, len(pages), advice)
    if asides and not everything:
        message = "%s: left out as running heads or footnotes: %.60r, of %d distinct lines"
        log.info(message, place(path), asides[0], len(asides))
    return prose


def _check_streams(path: Path, data: bytes) -> None:
    """Refuse a file whose drawings unpack to far more than text does. Pictures are not opened."""
    total = 0
    for start in STREAM.finditer(data):
        if b"/Image" in data[max(start.start() - 600, 0) : start.start()].rpartition(b" obj")[2]:
            continue
        content: bytes | memoryview = memoryview(data)[start.end() : start.end() + LARGEST_STREAM]
        with suppress(zlib.error):
            for _ in range(3):  # A stream may be packed more than once.
                content = zlib.decompressobj().decompress(
                    content[: _length(content)], LARGEST_STREAM
                )
                total += len(content)
                if len(content) == LARGEST_STREAM:
                    raise InputError(
                        f"{place(path)} has a page that unpacks to over {LARGEST_STREAM >> 20} MB, "
                        "which no text does"
                    )
        check_unpacked(path, len(data), total)


def _length(content: bytes | memoryview) -> int:
    end = END_OF_STREAM.search(content)
    return end.start() if end else len(content)


def _read_pages(path: Path, data: bytes) -> tuple[list[list[Line]], int]:
    """Read each page's lines, and count the pages that have only a picture."""
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
            raise InputError(f"{place(path)} is encrypted (DRM), and cannot be read") from None
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise encrypted_error(path) from None
        raise
    pages: list[list[Line]] = []
    picture_pages = size = 0
    with document:  # All is closed here, or the collector would close it on any thread.
        for page in document:
            with closing(page), closing(page.get_textpage()) as text_page:
                size += text_page.count_chars()
                if size >= MOST_CHARACTERS:
                    raise too_long_error(place(path), "document")
                pages.append(list(_lines(text_page, pdfium.raw)))
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    picture_pages += 1
    return pages, picture_pages


def _lines(text_page: Any, api: Any) -> Iterator[Line]:
    """Yield a page's lines, each measured at its first, middle and last character."""
    codes = [
        api.FPDFText_GetUnicode(text_page.raw, index) for index in range(text_page.count_chars())
    ]
    start = 0
    for line in "".join(map(chr, codes)).replace(END_HYPHEN, "\x02\n").split("\n"):
        if content := line.strip():
            first = start + len(line) - len(line.lstrip())
            last = first + len(content) - 1
            middle = (first + last) // 2
            boxes = [text_page.get_charbox(index, loose=True) for index in (first, middle, last)]
            lefts, bottoms, rights, tops = zip(*boxes, strict=True)
            # PDFium gives a character beyond 16 bits as two.
            content = content.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            height = median(top - bottom for top, bottom in zip(tops, bottoms, strict=True))
            level = median(bottoms)
            width = max(rights) - min(lefts)
            yield Line(content.replace(END_HYPHEN, "-").replace("\0", ""), level, width, height)
        start += len(line)
        if not line.endswith(END_HYPHEN):  # The break after that is none of the page's characters.
            start += 1
