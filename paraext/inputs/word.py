"""DOCX: the paragraphs of the body, as they read with all changes accepted."""

import re
from pathlib import Path

from paraext.files.binary import zipped
from paraext.inputs.prose import Prose, prose_of

ASIDE = "ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom"
CONTENTS = "ancestor::w:sdt/w:sdtPr//w:docPartGallery[@w:val='Table of Contents']"
HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"
CONTENTS_STYLE = re.compile(r"(?i)toc|table of figures|contents \d")


def read_docx(path: Path, encoding: str) -> Prose:
    with zipped(path, "DOCX") as file, file.open("rb") as raw:
        import docx

        document = docx.Document(raw)
        unread = {own.style_id for own in document.styles if CONTENTS_STYLE.match(own.name or "")}
        paragraphs = document.element.body.xpath(f".//w:p[not({ASIDE} or {CONTENTS})]")
        runs = f".//w:r[not({ASIDE} or {HIDDEN})]"
        return prose_of(
            path,
            (
                "".join(run.text for run in paragraph.xpath(runs))
                for paragraph in paragraphs
                if paragraph.style not in unread
            ),
        )
