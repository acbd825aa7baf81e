"""Sentence splitting and tokenisation."""

import random
import unicodedata

import pytest

from paraext.model.documents import make_document
from paraext.model.sentences import Sentence
from paraext.text import language
from paraext.text.tokens import forms_of, tokenise
from paraext.text.wording import wording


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


def test_ca_and_wo_are_modals_only_in_a_contraction():
    assert forms_of("Wo ist CA? I can't, WON’T") == (
        ["wo", "ist", "ca", "?", "i", "can", "not", ",", "will", "not"]
    )


@pytest.mark.parametrize(
    "texts",
    [
        "1,5 mg/15 mg", "0,500/0500", "12,34/1234", "re-sign/resign", "re-cover/recover",
        "a co-op/a coop", "refilled/refiled", "retilled/retiled", "timbre/timber",
        "काम/कम", "दिन/दान", "résumé/resume", "schön/schon", "año/ano", "10⁶/106", "5 mW/5 MW",
        "8Mb/8MB", "in CA/in can", "wo/will", "fine 👍/fine 👎", "ski'd/skid", "20 °/20",
    ],
)  # fmt: skip
def test_words_that_differ_have_a_wording(texts):
    assert wording(*map(tokenise, texts.split("/"))) > 0


@pytest.mark.parametrize(
    "texts",
    [
        "1,500/1500", "e-mail/email", "re-enter/reenter", "co-operate/cooperate", "“so”/so",
        "labelled/labeled", "fuelled/fueled", "dialling/dialing", "fulfill/fulfil", "café/cafe",
        "kilometres/kilometers", "centred/centered", "can't/cannot", "won't/will not", "ﬁne/fine",
    ],
)  # fmt: skip
def test_spellings_of_one_word_have_none(texts):
    assert wording(*map(tokenise, texts.split("/"))) == 0


def test_english_is_known_without_the_detector_and_a_quotation_of_it_is_not(monkeypatch):
    german = "Auf dem Schild stand 'the cat and the dog', aber niemand im Dorf konnte es lesen."
    assert language.language_of([german]) == "de"
    monkeypatch.setattr(language, "_detector", None)
    assert (
        language.language_of(["They knew that the ship and her crew were lost with the tide."])
        == "en"
    )
