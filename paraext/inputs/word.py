"""DOCX, as Word shows it with all changes accepted. Mammoth converts it to HTML."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

from paraext.base.errors import InputError
from paraext.files.binary import as_checked_zip
from paraext.files.reading import place
from paraext.inputs.equations import one_line
from paraext.inputs.prose import Prose, prose_of

if TYPE_CHECKING:
    from paraext.inputs.markup import Element

MOST_TAGS = 2_000_000  # In the XML of one file. A book of a thousand pages has half as many.
TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes|(header|footer)\d*)\.xml")
CONTENTS_STYLES = [f"{name} {level}" for name in ("toc", "contents") for level in range(1, 10)]
CONTENTS_STYLES += ["toc heading", "table of figures"]
BREAKS = "br[type='page'] => hr\nbr[type='column'] => hr\n"
WITHOUT_CONTENTS = "".join(f"p[style-name='{name}'] => !\n" for name in CONTENTS_STYLES)
IS_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
UNSEEN = f"//w:r[w:rPr/w:vanish{IS_ON}] | //w:rt | //w:p[not(*)] | //m:ctrlPr | //m:rPr"
ASIDES = "//w:txbxContent | //w:sdt[w:sdtPr//w:docPartGallery[@w:val='Table of Contents']]"


def read_docx(path: Path, encoding: str, everything: bool = False) -> Prose:
    """Read the body. Only `everything` has notes, text boxes, contents, headers and footers."""
    with as_checked_zip(path, "DOCX") as file, ZipFile(file) as saved:
        import mammoth
        from lxml import etree

        from paraext.inputs import markup

        margins, mended = [], io.BytesIO()
        with ZipFile(mended, "w") as archive:
            for name in saved.namelist():
                data = saved.read(name) if name.endswith((".xml", ".rels")) else b""
                if data.count(b"<") > MOST_TAGS:
                    raise InputError(f"{place(path)} has over {MOST_TAGS:,} tags; split it")
                if part := TEXT_PART.fullmatch(name):
                    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
                    _mend(root, everything)
                    data = etree.tostring(root)
                    if part[1] and everything:
                        margins += [
                            "".join(p.itertext("{*}t", with_tail=False)) for p in root.iter("{*}p")
                        ]
                archive.writestr(name, data)
        page = mammoth.convert_to_html(
            mended,
            style_map=BREAKS + ("" if everything else WITHOUT_CONTENTS),
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
        body = markup.parse(path, page.value)
        notes = "//li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]"
        for element in body.xpath("//sup[a] | //a[.='↑']" + ("" if everything else f" | {notes}")):
            element.clear(keep_tail=True)
        if everything:
            markup.spell_out_layout(body)
        return prose_of(path, [*markup.paragraphs_of(body, menus=True), *margins])


def _mend(root: "Element", everything: bool) -> None:
    """Rewrite what Mammoth would drop or misread as markup that it knows."""
    from lxml import etree

    word = etree.QName(root).namespace or ""
    math = re.sub("wordprocessingml/(2006/)?main", r"officeDocument/\1math", word)

    def find(query: str, start: "Element" = root) -> "list[Element]":
        return list(start.xpath(query, namespaces={"w": word, "m": math}))

    def add(parent: "Element", name: str, **attributes: str) -> "Element":
        named = {f"{{{word}}}{key}": value for key, value in attributes.items()}
        return etree.SubElement(parent, f"{{{word}}}{name}", named)

    for element in find(UNSEEN if everything else f"{UNSEEN} | {ASIDES}"):
        element.getparent().remove(element)
    for equation in find("//m:oMath"):
        text = one_line(equation)
        equation.clear()
        equation.tag = f"{{{word}}}r"
        add(equation, "t").text = text
    for element in find("//w:r[w:rPr/w:rFonts/@w:ascii='Symbol']/w:t"):
        for character in element.text or "":
            symbol = add(element, "sym", font="Symbol", char=f"{ord(character):04X}")
            element.addprevious(symbol)
        element.text = ""
    for properties in find("//w:pPr[w:framePr/@w:dropCap[.!='none']]"):
        for old in find("w:rPr", properties):
            properties.remove(old)
        add(add(properties, "rPr"), "del")  # Joins the paragraph to the next.
    etree.strip_tags(
        root, "{*}ruby", "{*}rubyBase", "{*}oMathPara", "{*}fldSimple", "{*}bdo", "{*}dir"
    )
