"""A text as a model should see it: on one line, without footnotes or stranded quotation marks."""

import re
from collections import Counter
from collections.abc import Iterable

from paraext.text.artefacts import remove_artefacts

# After a short word, a stop may be that of an abbreviation, as in "Fig.3" and "Sept.11".
NOTE_AFTER_STOP = re.compile(
    r"""(?x)
      ( [^\W\d_]{5}\. | \b(?!fig|vol|art|sec|ref|ver|chap)[a-z]{3,4}\. | [^\W\d_]{3}[,;!?]
      | [^\W\d_][.,;:!?]["”’)] | [^\W\d_]["”)][.,;:]? )
    \d{1,3} (?=\s(?!\d)|$)"""
)
NUMBERED_WORD = re.compile(r"\b([a-z]{4,})\d{1,3}\b(?![.,]\d)")
SPACED_HYPHEN = re.compile(r"(\w+)([-‐]) (?=(\w+))")
WORD = re.compile(r"\w+")
# Each mark that opens a quotation, with those that may close it.
CLOSERS = {"“": '”"', "”": "”", "„": '“”"', "«": "»", "»": "«", '"': '"”'}
CLOSERS |= {"‘": "’'", "‚": "‘’", "‹": "›", "›": "‹", "'": "'’", "「": "」", "『": "』"}
QUOTE = re.compile(r"[\"“”„«»‹›「」『』]|(?<!\w)['‘’‚]|['‘’](?!\w)")
ELIDED = re.compile(r"(?i:t(?:is|was|were|will|would|il|ill)|em|mid|neath|gainst|cause|\d0s)\b")


class Cleaner:
    """Cleans the texts of one group, whose words tell a footnote's number from part of a name."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._word_counts = Counter(word for text in sentences for word in WORD.findall(text))

    def __call__(self, text: str) -> str:
        """Clean a sentence, a passage or a fragment.

        >>> Cleaner(["port", "port3"])("They left port3 by\\nship,12 he said.”")
        'They left port by ship, he said.'
        """
        text = NOTE_AFTER_STOP.sub(r"\1", " ".join(self.without_artefacts(text).split()))
        text = NUMBERED_WORD.sub(self._without_note, text)
        return " ".join(without_stranded_quotes(text).split())

    def without_artefacts(self, text: str) -> str:
        """Remove print artefacts. A hyphen and a space go only from a word that is found whole."""

        def guarded(found: re.Match[str]) -> str:
            is_broken_word = found[1] + found[3] in self._word_counts
            return found[0] if is_broken_word else f"{found[1]}{found[2]}\N{NO-BREAK SPACE}"

        return remove_artefacts(SPACED_HYPHEN.sub(guarded, text))

    def _without_note(self, word: re.Match[str]) -> str:
        """Drop the number from a word that has it only here, and is found without it."""
        is_note = self._word_counts[word[0]] == 1 and self._word_counts[word[1]]
        return word[1] if is_note else word[0]


def without_stranded_quotes(text: str) -> str:
    """Remove the quotation marks whose partners are in another sentence. Apostrophes stay.

    >>> without_stranded_quotes("Go,” said the boys’ aunt, “now, ‘dear’.")
    'Go, said the boys’ aunt, now, ‘dear’.'
    """
    opened: list[int] = []
    stranded: list[int] = []
    for found in QUOTE.finditer(text):
        position, mark = found.start(), found[0]
        before, after = text[position - 1 : position], text[position + 1 : position + 2]
        starts_a_word = not (after.isspace() or before.isalnum())
        may_open = bool(after) and (starts_a_word or mark in "“„«‹「『")
        may_close = mark in "»›" or not (may_open and before in ("", " "))
        partners = [k for k, start in enumerate(opened) if mark in CLOSERS[text[start]]]
        if partners and may_close:
            stranded += opened[partners[-1] + 1 :]
            del opened[partners[-1] :]
        elif _is_apostrophe_or_unit(text, position):
            continue
        elif mark in CLOSERS and may_open:
            opened.append(position)
        else:
            stranded.append(position)
    for position in sorted([*opened, *stranded], reverse=True):
        before, after = text[:position], text[position + 1 :]
        # Without the mark, two words must not run together.
        needs_space = before[-1:] in tuple(",.;:!?") and after[:1].isalpha()
        text = before + " " * needs_space + after
    return text


def _is_apostrophe_or_unit(text: str, position: int) -> bool:
    """Tell whether a mark that closes nothing belongs to its word, as in ’tis, boys’ or 12"."""
    mark, before = text[position], text[position - 1 : position]
    if mark in "'’‘":
        return before.isalnum() or bool(ELIDED.match(text, position + 1))
    return mark == '"' and before.isdigit() and not text[position - 4 : position].isdigit()
