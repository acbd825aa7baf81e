"""What print adds to a text, and is no part of its wording."""

import re
import unicodedata
from collections.abc import Iterator

from paraext.text.tokens import STOP_WORDS

BULLETS = r"-*+–•‣◦▪■●○·►➤"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
BRACKETED = r"\[(?:(?:note\s)?\d{1,3}(?:[,–-]\s?\d{1,3})*|citation\sneeded|\^[\w-]{1,30})\]"
FOOTNOTE = rf"(?:{BRACKETED}|\[[a-z]\]|[{RAISED}†‡*])"
MARKER = re.compile(
    rf"\s*(?:[{BULLETS}]\s+(?!\d)|[•‣◦▪■●►➤]\s*|(?:\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})\)|\d{{1,3}}\.)\s+)(?=\S)"
)
# ARTEFACT is slow, and is tried only on text that has one of these. Few sentences do, whereas many
# have a digit or a hyphen. SUSPECT starts with one class of characters, which `re` scans quickly.
SUSPECT = re.compile(
    rf"[-‐\xad\u200b\u2060\ufeffﬀ-ﬆ\[{RAISED}†‡*](?:(?<![-‐])|(?<=[^\W\d_]{{2}}.)\s)"
)
NUMBER_AFTER_STOP = re.compile(r"[.!?]\d{1,3}$")
ARTEFACT = re.compile(
    rf"""
      (?P<hyphen>[-‐](?<=[^\W\d_]{{2}}.)(?:[ \t]*\r?\n\s*|[ ]))(?=(?P<rest>\w+))
    | \xad(?:[ \t]*\r?\n\s*|[ ](?=[a-z]))? | [\u200b\u2060\ufeff]
    | (?P<ligature>[ﬀ-ﬆ])
    | (?<=[^\W\d_][.,;:!?])(?:{FOOTNOTE}(?<!\*))+ | (?<=[.!?]["”’')]){FOOTNOTE}+
    | (?<=[^\W\d_]{{3}})[{RAISED}†‡]+ | (?<=\d[.,])[{RAISED}†‡]+
    | (?:(?<=\w\w)|(?<=[\d)][.,]))(?:{BRACKETED})+ | (?<=\S)[ ](?:{BRACKETED})+(?=[.,;:]|$)
    | (?<=[a-z]{{4}}[.!?])(?:\d{{1,3}}|\*)$
    """,
    re.VERBOSE,
)
SUSPENDED = frozenset(["and", "or", "und", "oder", "et", "ou", "of", "och", "og"])
# First parts whose hyphen belongs to the word.
COMPOUNDS = re.compile(
    r"(?:-\w+|\b(?:well|self|half|ill|(?:twen|thir|for|fif|six|seven|eigh|nine)ty))$", re.IGNORECASE
)
LOOKED_BACK = 20


def cleaned(text: str) -> str:
    """Without line-end hyphens, ligatures, footnote marks, and a list's number or bullet.

    >>> cleaned("2. A ﬁne exam-\\nple of well-\\nknown work.[3]")
    'A fine example of well-known work.'
    """
    if not (_may_have_artefacts(text) or MARKER.match(text)):
        return text
    parts, last = list[str](), 0
    for start, end, new in _edits(text):
        parts += text[last:start], new
        last = end
    return "".join(parts) + text[last:]


def printed_spans(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Where spans of the cleaned text stand in the text as it is."""
    places: list[int] = []
    last = 0
    for start, end, new in _edits(text):
        places += [*range(last, start), *[start] * len(new)]
        last = end
    places += range(last, len(text))
    return [(places[start], places[end - 1] + 1) for start, end in spans]


def _may_have_artefacts(text: str) -> bool:
    return bool(SUSPECT.search(text) or NUMBER_AFTER_STOP.search(text, len(text) - len(".123\n")))


def _edits(text: str) -> Iterator[tuple[int, int, str]]:
    if marker := MARKER.match(text):
        yield 0, marker.end(), ""
    if not _may_have_artefacts(text):
        return
    for found in ARTEFACT.finditer(text, marker.end() if marker else 0):
        start, end = found.span()
        if found["ligature"]:
            yield start, end, unicodedata.normalize("NFKC", found[0])
        elif not found["hyphen"]:
            yield start, end, ""
        elif found["rest"] in STOP_WORDS and text.startswith("-", found.end("rest")):
            yield start + 1, end, ""  # As in "mother-in-law".
        # Before a mere space, the hyphen may be a dash.
        elif found["rest"] not in SUSPENDED and ("\n" in found[0] or _is_ending(found["rest"])):
            own = COMPOUNDS.search(text, max(start - LOOKED_BACK, 0), start)
            joins = found["rest"][0].islower() or (found["rest"] + text[start - 1]).isupper()
            yield start + bool(own or not joins), end, ""


def _is_ending(rest: str) -> bool:
    return rest[0].islower() and rest not in STOP_WORDS
