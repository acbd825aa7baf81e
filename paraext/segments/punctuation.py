"""What punctuation says of the places between sentences, in any language."""

import unicodedata

import numpy as np
import regex

from paraext.base.arrays import Ints

ENDINGS = {".": 0, "。": 0, "।": 0, "?": 1, "؟": 1, "!": 2, ":": 3, ";": 3, ",": 3}
UNENDED = 4  # As a heading or a caption is.
CLOSERS = "\"'“”‘’»«)]」』 \t\r\n"
# The last mark that opens a quotation or closes one. Many marks can do either.
QUOTATION = regex.compile(
    r"""(?r)([„「]|(?<=^|[\s:：(])["'“‘«»](?=\S)|(?<=\p{Han}，?)“|«(?=\s\w))"""
    r"""|[”」»«]|(?<=[^\w\s])['’]|(?<=\S)["“]"""
)
FORGOTTEN = 12  # Sentences, after which an open quotation is taken to have lost its end.


def marks(texts: list[str]) -> Ints:
    """Two rows: the kind of each sentence's ending, and whether it ends inside a quotation.

    >>> marks(["Chapter 1", "'Who? ", "Not the boys' dog!'", "他说：“好。"]).tolist()
    [[4, 1, 2, 0], [0, 1, 0, 1]]
    """
    found, left = [], 0
    for text in texts:
        ending = unicodedata.normalize("NFKC", text.rstrip(CLOSERS)[-1:])[-1:]
        last = QUOTATION.search(text)
        left = FORGOTTEN * bool(last[1]) if last else left - 1
        found.append((ENDINGS.get(ending, UNENDED), left > 0))
    return np.array(found, np.int64).reshape(-1, 2).T
