"""Sentence splitting and tokenisation."""

import random
import unicodedata

import pytest

from paraext.model.documents import make_document
from paraext.model.sentences import Sentence


def split(text):
    return make_document("d", text).sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. House paid $3.50 for it.", "He left."],
        ["Émile saw a 😀 on\nthe wall.", "“Stop!” she said."],
        ["他来了。", "她走了。"],
    ],
)
def test_splitting(sentences):
    assert split("  ".join(sentences)) == sentences


def test_a_blank_line_ends_a_sentence():
    assert split("A title\r\n \r\nThe story") == ["A title", "The story"]


def test_a_long_quotation_is_split():
    sentence = "We walked for many hours through the dark and silent forest."
    assert len(split(f'He said, "{" ".join([sentence] * 5)}" Then he slept.')) == 6


def test_no_character_is_lost_or_repeated():
    rng = random.Random(0)
    parts = [
        *"ab AB.!?\"'“”\n\r\t\xa0\u2028é😀中。(1",
        "\n\n",
        "n't",
        "'s",
        "e\u0301",
        "Mr. ",
        ". A",
    ]
    for _ in range(500):
        text = "".join(rng.choices(parts, k=rng.randrange(300)))
        assert "".join("".join(split(text)).split()) == "".join(text.split())
        assert "".join("".join(Sentence(text).words).split()) == "".join(text.split())


def test_spelling_variants_have_the_same_forms():
    text = 'Zoë didn\'t say "café".'
    typed = unicodedata.normalize("NFD", "Zoë didn’t say “café”.")
    assert Sentence(typed).forms == Sentence(text).forms
    assert Sentence(text).forms == ["zoë", "did", "not", "say", '"', "café", '"', "."]
