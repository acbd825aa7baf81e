"""Print artefacts: what print adds to a text, and is no part of its wording."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from paraext import _terms
from paraext.text.lexicon import STOP_WORDS

BULLETS = r"-*+–•‣◦▪■●○·►➤"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
BRACKETED = r"\[(?:(?:note\s)?\d{1,3}(?:[,–-]\s?\d{1,3})*|citation\sneeded|\^[\w-]{1,30})\]"
FOOTNOTE = rf"(?:{BRACKETED}|\[[a-z]\]|[{RAISED}†‡*])"
LIST_MARKER = re.compile(
    rf"\s*(?:[{BULLETS}]\s+(?!\d)|[•‣◦▪■●►➤]\s*|(?:\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})\)|\d{{1,3}}\.)\s+)(?=\S)"
)
# ARTEFACT is slow, and is tried only on text that has one of these. Few sentences do, whereas many
# have a digit or a hyphen.
SUSPECTS = f"-‐\xad\u200b\u2060\ufeffﬀﬁﬂﬃﬄﬅﬆ[{RAISED}†‡*"
SUSPECT = re.compile(rf"[{re.escape(SUSPECTS)}](?:(?<![-‐])|(?<=[^\W\d_]{{2}}.)\s)")
IS_SUSPECT = np.bincount(list(map(ord, SUSPECTS))).astype(bool).tobytes()  # By character code.
NUMBER_AFTER_STOP = re.compile(r"[.!?]\d{1,3}$")
ARTEFACT = re.compile(
    rf"""
      (?P<hyphen>[-‐](?<=[^\W\d_]{{2}}.)(?:[ \t]*\r?\n\s*|[ ]))(?=(?P<tail>\w+))
    | \xad(?:[ \t]*\r?\n\s*|[ ](?=[a-z]))? | [\u200b\u2060\ufeff]
    | (?P<ligature>[ﬀ-ﬆ])
    | (?<=[^\W\d_][.,;:!?])(?:{FOOTNOTE}(?<!\*))+ | (?<=[.!?]["”’')]){FOOTNOTE}+
    | (?<=[^\W\d_]{{3}})[{RAISED}†‡]+ | (?<=\d[.,])[{RAISED}†‡]+
    | (?:(?<=\w\w)|(?<=[\d)][.,]))(?:{BRACKETED})+ | (?<=\S)[ ](?:{BRACKETED})+(?=[.,;:]|$)
    | (?<=[a-z]{{4}}[.!?])(?:\d{{1,3}}|\*)$
    """,
    re.VERBOSE,
)
# After a suspended hyphen, as in "pre- and post-war".
CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "et", "ou", "of", "och", "og"])
# First parts whose hyphen belongs to the word.
COMPOUNDS = re.compile(
    r"(?:-\w+|\b(?:well|self|half|ill|(?:twen|thir|for|fif|six|seven|eigh|nine)ty))$", re.IGNORECASE
)
LOOK_BACK = 20  # Characters before a hyphen that are searched for such a part.


def remove_artefacts(text: str) -> str:
    """Remove line-end hyphens, ligatures, footnote signs, and a list's number or bullet.

    >>> remove_artefacts("2. A ﬁne exam-\\nple of well-\\nknown work.[3]")
    'A fine example of well-known work.'
    """
    if not (_may_have_artefacts(text) or LIST_MARKER.match(text)):
        return text
    parts: list[str] = []
    last = 0
    for start, end, replacement in _edits(text):
        parts += text[last:start], replacement
        last = end
    return "".join(parts) + text[last:]


def printed_spans(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Map spans of the cleaned text to spans of `text`, which still has its artefacts."""
    printed_offsets: list[int] = []
    last = 0
    for start, end, replacement in _edits(text):
        printed_offsets += [*range(last, start), *[start] * len(replacement)]
        last = end
    printed_offsets += range(last, len(text))
    return [(printed_offsets[start], printed_offsets[end - 1] + 1) for start, end in spans]


def _may_have_artefacts(text: str) -> bool:
    if _terms.has_any(text, IS_SUSPECT) and SUSPECT.search(text):
        return True
    return bool(NUMBER_AFTER_STOP.search(text, len(text) - len(".123\n")))


def _edits(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield (start, end, replacement) for each artefact, in order."""
    if marker := LIST_MARKER.match(text):
        yield 0, marker.end(), ""
    if not _may_have_artefacts(text):
        return
    for artefact in ARTEFACT.finditer(text, marker.end() if marker else 0):
        start, end = artefact.span()
        tail = artefact["tail"]  # The letters after a hyphen.
        if artefact["ligature"]:
            yield start, end, unicodedata.normalize("NFKC", artefact[0])
        elif not artefact["hyphen"]:
            yield start, end, ""
        elif tail in STOP_WORDS and text.startswith("-", artefact.end("tail")):
            yield start + 1, end, ""  # As in "mother-in-law".
        # Before a mere space, the hyphen may be a dash.
        elif tail not in CONJUNCTIONS and ("\n" in artefact[0] or _is_word_ending(tail)):
            compound = COMPOUNDS.search(text, max(start - LOOK_BACK, 0), start)
            joins = tail[0].islower() or (tail + text[start - 1]).isupper()
            keeps_hyphen = compound or not joins
            yield (start + 1 if keeps_hyphen else start), end, ""


def _is_word_ending(tail: str) -> bool:
    """Tell whether what follows a hyphen and a space may be the end of a broken word."""
    return tail[0].islower() and tail not in STOP_WORDS
