"""The paragraphs of an HTML or XHTML tree, as a browser shows them."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

from lxml import etree, html

from paraext.base.errors import InputError
from paraext.files.reading import place
from paraext.inputs.equations import RAISABLE, TO_SUPERSCRIPT, one_line

Element = Any  # One of lxml's.
# The last row has the names that the article extractor gives to blocks.
BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table td th tr ul
    head list item quote row cell
    """.split()  # noqa: SIM905
)
UNSEEN = "title script style template noscript svg iframe object video audio canvas rt rp rtc"
UNSEEN += " select textarea del s strike annotation annotation-xml"
UNSEEN_STYLE = re.compile(r"(?i)display:\s*none|line-through")
ASIDES = frozenset(["nav", "aside", "footer", "figcaption", "button", "label", "dialog"])
# What a page or a book says that an element is, in `role`, `epub:type`, or Gutenberg's one class.
ASIDE_ROLES = re.compile(
    r"(?<!\w)(?:navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|menu(?:bar)?"
    r"|toc|landmarks|titlepage|pagebreak|noteref|(?:foot|end|rear)notes?)(?!\w)"
)
ASIDE_CLASSES = frozenset(["pagenum", "footnotes", "pg-boilerplate"])
ROLE_ATTRIBUTES = "role", "epub:type", "{http://www.idpf.org/2007/ops}type"
NAMED_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;)(\w+);")
DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
DEEPEST = 2_000  # A little under the parser's limit.
STOPS = ".", "!", "?", "”", '"'


def parse(path: Path, text: str, *, is_xml: bool = False) -> Element:
    """Parse a page, and take out what a browser does not show as its text.

    XHTML that is not well-formed is read as HTML, as e-book readers do. No entity but HTML's is
    expanded.
    """
    data = DECLARATION.sub("", text)
    root = _parse_xml(data) if is_xml else None
    if root is None:
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
        root = html.document_fromstring(f"{data}<p>".encode(), parser)
        if any("depth" in error.message for error in parser.error_log):
            raise InputError(f"{place(path)} is nested too deeply; {DEEPEST:,} levels is the most")
    etree.strip_elements(root, *UNSEEN.split(), with_tail=False)
    for element in root.xpath("//*[@hidden or @style]"):
        is_hidden = "hidden" in element.attrib or UNSEEN_STYLE.search(element.get("style", ""))
        if is_hidden and element.tag not in ("html", "body"):
            element.clear(keep_tail=True)
    for element in list(root.iter("math")):
        element[:], element.text = [], one_line(element)
    for element in list(root.iter("sup")):
        if RAISABLE.fullmatch(text := "".join(element.itertext()).strip()) and not _is_note(
            element
        ):
            element[:], element.tag, element.text = [], "span", text.translate(TO_SUPERSCRIPT)
    return root


def _parse_xml(text: str) -> Element | None:
    """Parse XHTML into elements without namespaces, or return None if it is not well-formed."""

    def numbered(entity: re.Match[str]) -> str:
        return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]

    parser = html.XHTMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(NAMED_ENTITY.sub(numbered, text).encode(), parser)
    except etree.XMLSyntaxError:
        return None
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _is_note(raised: Element) -> bool:
    """Tell whether raised text is a link to a footnote."""
    return bool(raised.xpath("parent::a | a"))


def spell_out_layout(root: Element) -> None:
    """Put into the text what only the layout shows: empty cells, and raised or lowered letters."""
    for cell in root.iter("td", "th"):
        if not "".join(cell.itertext()).strip():
            cell.text = "[empty cell]"
    for element in root.iter("sup", "sub"):
        if element.text:
            element.text = ("^" if element.tag == "sup" else "_") + element.text


def remove_asides(root: Element) -> None:
    """Empty the elements that say themselves that they are menus, captions or notes."""
    for element in list(root.iter(etree.Element)):
        roles = " ".join([element.get(name, "") for name in ROLE_ATTRIBUTES])
        if (
            element.tag in ASIDES
            or (element.tag == "sup" and _is_note(element))
            or (element.tag == "a" and element.text in ("#", "¶", "§"))
            or (element.tag == "div" and element.get("title") in ("header", "footer"))
            or not ASIDE_CLASSES.isdisjoint(element.get("class", "").split())
            or ASIDE_ROLES.search(roles)
        ):
            element.clear(keep_tail=True)


def paragraphs_of(root: Element, *, menus: bool = False) -> Iterator[str]:
    """Yield the text of each block. Two line breaks part paragraphs too, and one does not.

    A block of nothing but links is a menu, unless it is a heading or a sentence.
    """
    parts: list[str] = []
    has_prose = menus  # Whether the block has words outside links, or in a heading.
    depths = dict.fromkeys(["a", "h", "pre"], 0)  # How many of each enclose the text.
    for event, element in etree.iterwalk(root, ("start", "end")):
        tag = element.tag
        if tag in BLOCKS or element is root:
            lines = re.split(r"\v\s*\v", "".join(parts))
            if has_prose or lines[-1].rstrip().endswith(STOPS):
                yield from (line if depths["pre"] else " ".join(line.split()) for line in lines)
            parts, has_prose = [], menus
        elif tag in ("br", "lb") and event == "start":
            parts.append("\n" if depths["pre"] else "\v")
        kind = "h" if tag in ("h1", "h2", "h3", "h4", "h5", "h6") else tag
        if kind in depths and (kind != "a" or "href" in element.attrib):
            depths[kind] += 1 if event == "start" else -1
        if text := element.text if event == "start" else element.tail:
            parts.append(text)
            has_prose = has_prose or (depths["h"] >= depths["a"] and any(map(str.isalnum, text)))
