"""From a word to the rows of the embedding tables that make up the network's input for it."""

import re
from collections.abc import Iterator

from anyascii import anyascii

from paraext.text.tokens import fold

CONTINUED = "##"  # Before a piece that does not start a word.
LONGEST = 40  # Characters of a word that are cut into pieces.
SUFFIX = 3
PARTS = re.compile(r"[a-z0-9]+|\S")
DIGIT = re.compile(r"[0-9]")
SHAPES = [
    (name, re.compile(pattern).fullmatch)
    for name, pattern in [
        ("lower", r"[a-z]+"),
        ("initial", r"[A-Z]\.?"),
        ("title", r"[A-Z][a-z]+"),
        ("upper", r"[A-Z]+"),
        ("digits", r"[0-9][0-9.,:]*"),
        ("digits first", r"[0-9].*"),
        ("capital first", r"[A-Z].*"),
        ("letter first", r"[a-z].*"),
        ("other", r"(?s).*"),
    ]
]


def spelling_features(word: str) -> tuple[str, str, str]:
    """Name the word, its suffix and its shape, each of which may have an embedding.

    >>> spelling_features("Walked")
    ('word walked', 'suffix ked', 'shape title')
    """
    form = DIGIT.sub("0", fold(word))
    letters = anyascii(word)
    shape = next(name for name, matches in SHAPES if matches(letters))
    return f"word {form}", f"suffix {form[-SUFFIX:]}", f"shape {shape}"


class Vocabulary:
    """The row numbers of two tables: `pieces` of words, and `spellings` features."""

    def __init__(self, pieces: list[str], spellings: list[str]) -> None:
        self._pieces = {piece: row for row, piece in enumerate(pieces)}
        self._spellings = {feature: row for row, feature in enumerate(spellings)}

    def spelling_rows(self, word: str) -> list[int]:
        """Find the rows of those of the word's spelling features that have one."""
        known = self._spellings
        return [known[feature] for feature in spelling_features(word) if feature in known]

    def piece_rows(self, word: str) -> list[int]:
        """Cut a word, written in ASCII, into the longest pieces that have a row."""
        parts = PARTS.findall(anyascii(fold(word)[:LONGEST]).lower())
        return [row for part in parts for row in self._longest_pieces(part)]

    def _longest_pieces(self, part: str) -> Iterator[int]:
        prefix = ""
        while part:
            end = len(part)
            while end > 1 and prefix + part[:end] not in self._pieces:
                end -= 1
            if (row := self._pieces.get(prefix + part[:end])) is not None:
                yield row
            prefix = CONTINUED
            part = part[end:]
