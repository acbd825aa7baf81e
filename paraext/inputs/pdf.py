"""PDF: the text layer, as lines with their places."""

import logging
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from paraext.base.errors import InputError
from paraext.files.binary import as_plain_file, encrypted_error
from paraext.files.reading import MOST_CHARACTERS, place, too_long_error
from paraext.inputs.layout import Line, paragraphs_of
from paraext.inputs.prose import Prose, prose_of

log = logging.getLogger("paraext")
END_HYPHEN = "\x02"  # PDFium's character for a hyphen and the line break after it.


def read_pdf(path: Path, encoding: str) -> Prose:
    """Read the text layer as paragraphs, and warn of pages that have only a picture."""
    pages: list[list[Line]] = []
    picture_pages = 0
    size = 0
    with as_plain_file(path, "PDF") as file, file.open("rb") as raw:
        import pypdfium2 as pdfium

        try:
            document = pdfium.PdfDocument(raw)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                raise InputError(f"{place(path)} is encrypted (DRM), and cannot be read") from None
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise encrypted_error(path) from None
            raise error from None
        with document:
            for page in document:
                text_page = page.get_textpage()
                size += text_page.count_chars()
                if size >= MOST_CHARACTERS:
                    raise too_long_error(place(path), "document")
                pages.append(list(_lines(text_page, pdfium.raw)))
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    picture_pages += 1
                page.close()
    prose = prose_of(path, paragraphs_of(pages))
    advice = "run OCR on it first, as with OCRmyPDF"
    if not prose.text:
        raise InputError(f"{place(path)} has no text layer, as in a scan; {advice}")
    if picture_pages:
        message = "%s has only a picture on %d of its %d pages; if those are scans, %s"
        log.warning(message, place(path), picture_pages, len(pages), advice)
    return prose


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
