"""DOCX: the paragraphs of the body, as they read with all changes accepted."""

import re
from pathlib import Path

from paraext.files.binary import as_checked_zip
from paraext.inputs.prose import Prose, prose_of

ASIDE = "ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom"
CONTENTS = "ancestor::w:sdt/w:sdtPr//w:docPartGallery[@w:val='Table of Contents']"
HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"
CONTENTS_STYLE = re.compile(r"(?i)toc|table of figures|contents \d")


def read_docx(path: Path, encoding: str) -> Prose:
    """Read the body, without text boxes, hidden text and tables of contents."""
    with as_checked_zip(path, "DOCX") as file, file.open("rb") as raw:
        import docx

        document = docx.Document(raw)
        contents_styles = {
            style.style_id for style in document.styles if CONTENTS_STYLE.match(style.name or "")
        }
        paragraphs = document.element.body.xpath(f".//w:p[not({ASIDE} or {CONTENTS})]")
        visible_text = f".//w:r[not({ASIDE} or {HIDDEN})]"
        return prose_of(
            path,
            (
                "".join(element.text for element in paragraph.xpath(visible_text))
                for paragraph in paragraphs
                if paragraph.style not in contents_styles
            ),
        )
