"""PDF: the text layer, as lines with their places."""

import logging
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from paraext.base.errors import InputError
from paraext.files.binary import encrypted, opened
from paraext.files.reading import MOST_CHARACTERS, place, too_long
from paraext.inputs.layout import Line, paragraphs_of
from paraext.inputs.prose import Prose, prose_of

log = logging.getLogger("paraext")
END_HYPHEN = "\x02"  # PDFium's mark for a hyphen and the line break after it.


def read_pdf(path: Path, encoding: str) -> Prose:
    pages, pictures, size = list[list[Line]](), 0, 0
    with opened(path, "PDF") as file, file.open("rb") as raw:
        import pypdfium2 as pdfium

        try:
            document = pdfium.PdfDocument(raw)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                raise InputError(f"{place(path)} is encrypted (DRM), and cannot be read") from None
            raise (
                encrypted(path) if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else error
            ) from None
        with document:
            for page in document:
                text = page.get_textpage()
                if (size := size + text.count_chars()) >= MOST_CHARACTERS:
                    raise too_long(place(path), "document")
                pages.append(list(_lines(text, pdfium.raw)))
                pictures += not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    prose = prose_of(path, paragraphs_of(pages))
    advice = "run OCR on it first, as with OCRmyPDF"
    if not prose.text:
        raise InputError(f"{place(path)} has no text layer, as in a scan; {advice}")
    if pictures:
        message = "%s has only a picture on %d of its %d pages; if those are scans, %s"
        log.warning(message, place(path), pictures, len(pages), advice)
    return prose


def _lines(text: Any, api: Any) -> Iterator[Line]:
    codes = [api.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars())]
    start = 0
    for line in "".join(map(chr, codes)).replace(END_HYPHEN, "\x02\n").split("\n"):
        if content := line.strip():
            first = start + len(line) - len(line.lstrip())
            last = first + len(content) - 1
            boxes = [
                text.get_charbox(own, loose=True) for own in (first, (first + last) // 2, last)
            ]
            # PDFium gives a character beyond 16 bits as two.
            content = content.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            height = median(top - bottom for _, bottom, _, top in boxes)
            level = median(bottom for _, bottom, _, _ in boxes)
            width = max(box[2] for box in boxes) - min(box[0] for box in boxes)
            yield Line(content.replace(END_HYPHEN, "-").replace("\0", ""), level, width, height)
        start += len(line) + (not line.endswith(END_HYPHEN))
