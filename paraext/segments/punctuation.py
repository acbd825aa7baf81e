"""What punctuation says of the places between sentences, in any language."""

import unicodedata

import numpy as np
import regex

from paraext.base.arrays import Ints

ENDINGS = {".": 0, "。": 0, "।": 0, "?": 1, "؟": 1, "!": 2, ":": 3, ";": 3, ",": 3}
UNENDED = 4  # As a heading or a caption is.
CLOSERS = "\"'“”‘’»«)]」』 \t\r\n"
# The last character that opens a quotation (group 1) or closes one. Many can do either.
QUOTATION = regex.compile(
    r"""(?r)([„「]|(?<=^|[\s:：(])["'“‘«»](?=\S)|(?<=\p{Han}，?)“|«(?=\s\w))"""
    r"""|[”」»«]|(?<=[^\w\s])['’]|(?<=\S)["“]"""
)
MAX_QUOTATION = 12  # Sentences, after which an open quotation is taken to have lost its end.


def punctuation_of(texts: list[str]) -> Ints:
    """Find each sentence's kind of ending, and whether it ends in a quotation: (2, sentences).

    >>> punctuation_of(["Chapter 1", "'Who? ", "Not the boys' dog!'", "他说：“好。"]).tolist()
    [[4, 1, 2, 0], [0, 1, 0, 1]]
    """
    sentences = []
    open_for = 0  # The sentences for which a quotation is still open.
    for text in texts:
        ending = unicodedata.normalize("NFKC", text.rstrip(CLOSERS)[-1:])[-1:]
        if last_quote := QUOTATION.search(text):
            open_for = MAX_QUOTATION if last_quote[1] else 0
        else:
            open_for -= 1
        sentences.append((ENDINGS.get(ending, UNENDED), open_for > 0))
    endings, quoted = np.array(sentences, np.int64).reshape(-1, 2).T
    if 2 * np.count_nonzero(endings == UNENDED) > len(endings):  # It is written without stops.
        endings[endings == UNENDED] = ENDINGS["."]
    return np.stack([endings, quoted])
