"""HTML: the paragraphs of the article, without the site around it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from paraext.base.errors import InputError
from paraext.files.binary import as_plain_file
from paraext.files.reading import MOST_CHARACTERS, not_text_advice, place, read_text, too_long_error
from paraext.inputs.prose import Prose, prose_of
from paraext.text.artefacts import RAISED

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

UNSEEN = (
    "script, style, template, noscript, svg, iframe, object, video, audio, canvas, rt, rp, title,"
    "button, select, textarea, label, dialog, nav, aside, figcaption, [hidden], sup:has(a),"
    'a[href*="#"] > sup, [style*="display:none"], [style*="display: none"],'
    ".mw-editsection, div[title=header], div[title=footer]"
)
PAGE_FRAME = "footer, header:not(main *, article *), [aria-hidden=true]"
COMMENTS = ":is([id^=comment], [class^=comment]):not(body) *"
# What a page or a book says that an element is, in `role` or `epub:type`.
BOILERPLATE_ROLES = re.compile(
    r"(?<!\w)(?:navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|menu(?:bar)?"
    r"|toc|landmarks|titlepage|pagebreak|noteref|(?:foot|end|rear)notes?)(?!\w)"
)
# What sites call their boilerplate, in `class` or `id`. The loose names may be a story's topic too.
BOILERPLATE_NAMES = re.compile(
    r"(?i)(?<![a-z])(?:(?P<sure>pagenum|sr-only|skip-link)|(?P<loose>related|share|social|ads?|menu)"
    r"|nav(?:bar|box|igation)?|sidebar|footer|breadcrumbs?|cookies?|consent|comments?|sharing"
    r"|newsletter|advert\w*|promo|toc|infobox|byline|footnotes|references|boilerplate)(?![a-z])"
)
SHORTEST_PROSE = 50  # The fewest characters of a block of prose.
MOST_LINKED = 0.1  # The largest share of them in links.
STATE_CLASS = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category)-\S*")
INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|nobr|q|ruby|s|samp"
    "|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|-comment"
)
HEADINGS = "h1", "h2", "h3", "h4", "h5", "h6"
MAIN = "main, [role=main]"
# To an HTML parser, XHTML's <title/> opens a title that never ends.
SELF_CLOSED = re.compile(
    r"""<(title|script|style|a|span|div|textarea|iframe)(\s[^<>]*["'\s]|\s)?/>"""
)
NESTING = re.compile(
    rb"(?i)<(/?)(?:div|span|section|article|main|blockquote|center|[oud]l|table)\b[^<>]*+(?<!/)>"
)
DEEPEST = 2_000  # The parser's time grows with the depth of each element.
STOPS = ".", "!", "?", "”", '"'
TO_SUPERSCRIPT = str.maketrans("0123456789", RAISED)
SPACE = re.compile(r"[ \t\r\n\f]+")


def read_webpage(path: Path, encoding: str) -> Prose:
    """Read the article on a web page.

    The page's own statement of its encoding counts, unless the user names another than UTF-8.
    """
    if encoding != "utf-8":
        return prose_of(path, paragraphs_in(path, read_text(path, encoding), site=True))
    with as_plain_file(path, "HTML") as file, file.open("rb") as raw:
        data = raw.read(MOST_CHARACTERS)
    if len(data) == MOST_CHARACTERS:
        raise too_long_error(place(path), "document")
    return prose_of(path, paragraphs_in(path, data, site=True))


def paragraphs_in(path: Path, source: str | bytes, *, site: bool) -> Iterator[str]:
    """Yield the paragraphs of a page's HTML.

    `site` is for a page that may have menus and other articles around its own.
    """
    from selectolax.lexbor import LexborHTMLParser

    tags = NESTING.findall(source if isinstance(source, bytes) else source.encode())
    if max(accumulate(-1 if closing else 1 for closing in tags), default=0) > DEEPEST:
        raise InputError(f"{place(path)} is nested too deeply; {DEEPEST:,} levels is the most")
    if isinstance(source, bytes):
        source = LexborHTMLParser(source, encoding=True).raw_html.decode(errors="surrogateescape")
        if re.search("[\0\udc80-\udcff]", source):
            raise InputError(f"{place(path)}: {not_text_advice('utf-8')}")
    source = SELF_CLOSED.sub(r"<\1\2></\1>", source.lstrip("\ufeff"))
    body = LexborHTMLParser(source).body
    if not body:
        return
    _remove(body.css(UNSEEN))
    _remove([node for node in body.css('a[href^="#"]') if node.text(strip=True) in ("#", "¶", "§")])
    _remove(
        [
            node
            for node in body.css("body *")
            if BOILERPLATE_ROLES.search(_attribute_text(node, "role", "epub:type"))
        ]
    )
    yield from _paragraphs(_extract_article(body) if site else body)


def _extract_article(body: "LexborNode") -> "LexborNode":
    """Remove the site's boilerplate, and return the element that holds the article.

    No mere name removes the text itself: its wrapper may well be called "content-sidebar".
    """
    named = body.css(":is(div, section, ul, ol, table, span, form, p, a):is([class], [id])")
    boilerplate = [*filter(_is_boilerplate, named), *body.css(PAGE_FRAME)]
    spared = set()
    for main in body.css_first(MAIN), body.css_first("h1"), _main_text_element(body):
        while main and main.tag != "header":
            spared.add(main.mem_id)
            main = main.parent
    _remove([node for node in boilerplate if node.mem_id not in spared and not _is_title(node)])
    half = _text_length(body) / 2
    for selector in "article:not(article *)", MAIN:
        candidates = body.css(selector)
        if len(candidates) == 1 and _text_length(candidates[0]) >= half:
            return candidates[0]
    return body


def _main_text_element(body: "LexborNode") -> "LexborNode | None":
    """Return the element whose own paragraphs hold the most text."""
    sizes = Counter[int]()
    nodes = {}
    for paragraph in body.css(f"p:not({COMMENTS})") or body.css("br"):
        if parent := paragraph.parent:
            sizes[parent.mem_id] += _text_length(paragraph) + 1
            nodes[parent.mem_id] = parent
    return nodes[sizes.most_common(1)[0][0]] if sizes else None


def _is_title(node: "LexborNode") -> bool:
    """Tell whether a header holds a plain page's title. A site's name would be a link home."""
    return node.tag == "header" and bool(node.css_first("h1")) and not node.css_first("a[href]")


def _is_boilerplate(node: "LexborNode") -> bool:
    """Tell whether an element's class or id shows it to be boilerplate."""
    # A section's id is often made from its heading, which may be "The menu".
    attributes = ("class",) if node.tag == "section" else ("class", "id")
    kinds = {
        match.lastgroup
        for match in BOILERPLATE_NAMES.finditer(
            STATE_CLASS.sub("", _attribute_text(node, *attributes))
        )
    }
    if not kinds:
        return False
    if "sure" in kinds:
        return True
    return not (_is_in_a_sentence(node) or (kinds == {"loose"} and _is_prose(node)))


def _is_in_a_sentence(node: "LexborNode") -> bool:
    beside = (
        sibling.text_content
        for sibling in (node.prev, node.next)
        if sibling and sibling.is_text_node
    )
    return node.tag in ("span", "a") and any(map(str.isalpha, "".join(filter(None, beside))))


def _is_prose(node: "LexborNode") -> bool:
    text = node.text(strip=True)
    linked = sum(map(_text_length, node.css("a")))
    return (
        len(text) >= SHORTEST_PROSE and linked <= MOST_LINKED * len(text) and text.endswith(STOPS)
    )


def _attribute_text(node: "LexborNode", *names: str) -> str:
    attributes = node.attributes
    return " ".join(attributes.get(name) or "" for name in names)


def _text_length(node: "LexborNode") -> int:
    return len(node.text(strip=True))


def _remove(nodes: list["LexborNode"]) -> None:
    for node in reversed(nodes):
        node.decompose(recursive=False)


def _paragraphs(root: "LexborNode") -> Iterator[str]:
    """Yield the text of each block.

    A block of nothing but links is a menu, and left out, unless it is a heading or a sentence.
    """
    parts: list[str] = []
    has_prose = False  # Whether the block has words outside links, or in a heading.
    # A node, or None for the end of a block, and which of "a", "h" and "pre" enclose it.
    stack: list[tuple[LexborNode | None, frozenset[str]]] = [
        (None, frozenset()),
        (root, frozenset()),
    ]
    while stack:
        node, within = stack.pop()
        if node and node.is_text_node:
            text = node.text_content or ""
            parts.append(text if "pre" in within else SPACE.sub(" ", text))
            has_prose |= ("a" not in within or "h" in within) and any(map(str.isalnum, text))
        elif node and node.tag == "br":
            parts.append("\n")
        elif node and node.tag == "sup" and (raised := node.text(strip=True)).isdigit():
            parts.append(raised.translate(TO_SUPERSCRIPT))
        elif node and INLINE.fullmatch(node.tag or ""):
            inner = within | {"a"} if node.tag == "a" and "href" in node.attributes else within
            stack += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]
        else:
            text = "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))
            if has_prose or text.rstrip().endswith(STOPS):
                yield text
            parts = []
            has_prose = False
            if node:
                tag = "h" if node.tag in HEADINGS else node.tag or ""
                inner = within | ({tag} & {"h", "pre"})
                stack.append((None, inner))
                stack += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]
