"""The quick ways through a chunk of text give what the general ones do."""

import string

from paraext import _terms
from paraext.text.tokens import forms_of, is_word, word_forms_of

PARTS = [
    *"abcXY19",
    *string.punctuation,
    "cannot",
    "Prof",
    "vs",
    "n't",
    "Capt",
    "é",
    "“",
    "”",
    "’s",
]


def random_chunks(rng, count):
    return ("".join(rng.choice(PARTS, rng.integers(1, 6))) for _ in range(count))


def test_word_forms(rng):
    for chunk in "Cannot.", '"Prof."', "(words).", "vs.,", *random_chunks(rng, 5000):
        assert word_forms_of(chunk) == list(filter(is_word, forms_of(chunk)))


def test_word_pieces_are_the_longest():
    vocabulary = {
        piece: k for k, piece in enumerate(["un", "unit", "##ed", "##e", "##d", "!", "2"])
    }
    packed = _terms.word_pieces("United!2", vocabulary)
    assert memoryview(packed).cast("i").tolist() == [1, 2, 5, 6]
    for chunk in "unx", "é", "un\0", "!" * 65:
        assert _terms.word_pieces(chunk, vocabulary) is None
    assert len(_terms.word_pieces("!" * 64, vocabulary)) == 4 * 64


def test_has_any(rng):
    flags = bytes(code in (ord("X"), ord("é")) for code in range(300))
    for chunk in "", *random_chunks(rng, 300):
        assert _terms.has_any(chunk, flags) == ("X" in chunk or "é" in chunk)
