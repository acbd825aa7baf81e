"""HTML: the paragraphs of the article, without the site around it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from paraext.base.errors import InputError
from paraext.files.binary import opened
from paraext.files.reading import MOST_CHARACTERS, not_text, place, read_text, too_long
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
AROUND = "footer, header:not(main *, article *), [aria-hidden=true]"
COMMENTS = ":is([id^=comment], [class^=comment]):not(body) *"
# What a page or a book says that an element is, in `role` or `epub:type`.
ROLES = re.compile(
    r"(?<!\w)(?:navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|menu(?:bar)?"
    r"|toc|landmarks|titlepage|pagebreak|noteref|(?:foot|end|rear)notes?)(?!\w)"
)
# What sites call their furniture, in `class` or `id`. The loose names may be a story's topic too.
NAMES = re.compile(
    r"(?i)(?<![a-z])(?:(?P<mark>pagenum|sr-only|skip-link)|(?P<loose>related|share|social|ads?|menu)"
    r"|nav(?:bar|box|igation)?|sidebar|footer|breadcrumbs?|cookies?|consent|comments?|sharing"
    r"|newsletter|advert\w*|promo|toc|infobox|byline|footnotes|references|boilerplate)(?![a-z])"
)
PROSE, LINKED = 50, 0.1  # The fewest characters of a block of prose, and its most in links.
STATE = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category)-\S*")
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
RAISE = str.maketrans("0123456789", RAISED)
SPACE = re.compile(r"[ \t\r\n\f]+")


def read_webpage(path: Path, encoding: str) -> Prose:
    """The page's own statement of its encoding counts, unless the user names another than UTF-8."""
    if encoding != "utf-8":
        return prose_of(path, paragraphs_in(path, read_text(path, encoding), site=True))
    with opened(path, "HTML") as file, file.open("rb") as raw:
        data = raw.read(MOST_CHARACTERS)
    if len(data) == MOST_CHARACTERS:
        raise too_long(place(path), "document")
    return prose_of(path, paragraphs_in(path, data, site=True))


def paragraphs_in(path: Path, source: str | bytes, *, site: bool) -> Iterator[str]:
    """`site` is for a page that may have menus and other articles around its own."""
    from selectolax.lexbor import LexborHTMLParser

    tags = NESTING.findall(source if isinstance(source, bytes) else source.encode())
    if max(accumulate(-1 if end else 1 for end in tags), default=0) > DEEPEST:
        raise InputError(f"{place(path)} is nested too deeply; {DEEPEST:,} levels is the most")
    if isinstance(source, bytes):
        source = LexborHTMLParser(source, encoding=True).raw_html.decode(errors="surrogateescape")
        if re.search("[\0\udc80-\udcff]", source):
            raise InputError(f"{place(path)}: {not_text('utf-8')}")
    if not (
        body := LexborHTMLParser(SELF_CLOSED.sub(r"<\1\2></\1>", source.lstrip("\ufeff"))).body
    ):
        return
    _remove(body.css(UNSEEN))
    _remove([own for own in body.css('a[href^="#"]') if own.text(strip=True) in ("#", "¶", "§")])
    _remove([own for own in body.css("body *") if ROLES.search(_says(own, "role", "epub:type"))])
    yield from _paragraphs(_article(body) if site else body)


def _article(body: "LexborNode") -> "LexborNode":
    """No mere name removes the text itself: its wrapper may well be called "content-sidebar"."""
    named = body.css(":is(div, section, ul, ol, table, span, form, p, a):is([class], [id])")
    furniture = [*filter(_is_furniture, named), *body.css(AROUND)]
    spared = set()
    for main in body.css_first(MAIN), body.css_first("h1"), _fullest(body):
        while main and main.tag != "header":
            spared.add(main.mem_id)
            main = main.parent
    _remove([own for own in furniture if own.mem_id not in spared and not _is_title(own)])
    most = _size(body) / 2
    for selector in "article:not(article *)", MAIN:
        if len(found := body.css(selector)) == 1 and _size(found[0]) >= most:
            return found[0]
    return body


def _fullest(body: "LexborNode") -> "LexborNode | None":
    """The element whose own paragraphs hold the most text."""
    sizes, nodes = Counter[int](), {}
    for paragraph in body.css(f"p:not({COMMENTS})") or body.css("br"):
        if parent := paragraph.parent:
            sizes[parent.mem_id] += _size(paragraph) + 1
            nodes[parent.mem_id] = parent
    return nodes[sizes.most_common(1)[0][0]] if sizes else None


def _is_title(node: "LexborNode") -> bool:
    """A site's name is a link home, where the title of a plain page is not."""
    return node.tag == "header" and bool(node.css_first("h1")) and not node.css_first("a[href]")


def _is_furniture(node: "LexborNode") -> bool:
    # A section's id is often made from its heading, which may be "The menu".
    named = ("class",) if node.tag == "section" else ("class", "id")
    kinds = {own.lastgroup for own in NAMES.finditer(STATE.sub("", _says(node, *named)))}
    if not kinds or "mark" in kinds:
        return bool(kinds)
    return not (_is_in_a_sentence(node) or (kinds == {"loose"} and _is_prose(node)))


def _is_in_a_sentence(node: "LexborNode") -> bool:
    beside = (own.text_content for own in (node.prev, node.next) if own and own.is_text_node)
    return node.tag in ("span", "a") and any(map(str.isalpha, "".join(filter(None, beside))))


def _is_prose(node: "LexborNode") -> bool:
    text = node.text(strip=True)
    linked = sum(map(_size, node.css("a")))
    return len(text) >= PROSE and linked <= LINKED * len(text) and text.endswith(STOPS)


def _says(node: "LexborNode", *names: str) -> str:
    attributes = node.attributes
    return " ".join(attributes.get(name) or "" for name in names)


def _size(node: "LexborNode") -> int:
    return len(node.text(strip=True))


def _remove(nodes: list["LexborNode"]) -> None:
    for node in reversed(nodes):
        node.decompose(recursive=False)


def _paragraphs(root: "LexborNode") -> Iterator[str]:
    """A block of nothing but links is a menu, unless it is a heading or a sentence."""
    parts: list[str] = []
    plain = False
    stack: list[tuple[LexborNode | None, frozenset[str]]] = [
        (None, frozenset()),
        (root, frozenset()),
    ]
    while stack:
        node, within = stack.pop()
        if node and node.is_text_node:
            text = node.text_content or ""
            parts.append(text if "pre" in within else SPACE.sub(" ", text))
            plain |= ("a" not in within or "h" in within) and any(map(str.isalnum, text))
        elif node and node.tag == "br":
            parts.append("\n")
        elif node and node.tag == "sup" and (raised := node.text(strip=True)).isdigit():
            parts.append(raised.translate(RAISE))
        elif node and INLINE.fullmatch(node.tag or ""):
            inner = within | {"a"} if node.tag == "a" and "href" in node.attributes else within
            stack += [(own, inner) for own in reversed(list(node.iter(include_text=True)))]
        else:
            text = "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))
            if plain or text.rstrip().endswith(STOPS):
                yield text
            parts, plain = [], False
            if node:
                tag = "h" if node.tag in HEADINGS else node.tag or ""
                inner = within | ({tag} & {"h", "pre"})
                stack.append((None, inner))
                stack += [(own, inner) for own in reversed(list(node.iter(include_text=True)))]
