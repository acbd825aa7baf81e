"""Print artefacts are no wording, and stems follow the language."""

import pytest

import paraext
from paraext.model.sentences import Sentence
from paraext.text import artefacts
from paraext.text.artefacts import remove_artefacts

CLEAN = [
    "The officer found a remarkable painting in the cellar.",
    "Her well-known brother flew to the capital at once.",
    "The museum finally offered a generous reward.",
    "Nobody claimed the picture.",
]
PRINTED = [
    "1. The oﬃcer found a remark-\nable paint- ing in the cellar.[2]",
    "2. Her well-\nknown bro\xadther ﬂew to the capital¹ at once.",
    "• The mu-\r\n  seum[1, 2] ﬁnally oﬀered a gener\xad\nous reward.†",
    "d) Nobody claimed the picture.14",
]
RETOLD = [
    "In the basement, the policewoman discovered an amazing picture.",
    "Her famous brother immediately took a plane to the capital.",
    "In the end the museum promised a large reward.",
    "No one came to claim the picture.",
]


def test_cleaning():
    assert list(map(remove_artefacts, PRINTED)) == CLEAN
    assert remove_artefacts("A mother-\nin-law's state-\nof-the-art car.[^2]") == (
        "A mother-in-law's state-of-the-art car."
    )


@pytest.mark.parametrize(
    "text",
    [
        "Both pre- and post-war maps show 3 m² of it.",
        "I went home- it was late.",
        "- 5 was the lowest.",
        "1914. That was the year.",
        "He said [he] would take x[1] and 2*3.",
        "It costs 4.50",
    ],
)
def test_what_is_no_artefact(text):
    assert remove_artefacts(text) == text


def test_spans_are_in_the_text_as_printed():
    sentence = Sentence(PRINTED[0])
    assert sentence.words == Sentence(CLEAN[0]).words
    found = [PRINTED[0][start:end] for start, end in sentence.spans]
    assert found[:6] == ["The", "oﬃcer", "found", "a", "remark-\nable", "paint- ing"]


@pytest.mark.parametrize("similarity", ["static", "lexical", "hybrid"])
def test_artefacts_change_no_link_and_no_fragment(similarity):
    clean, printed = (
        paraext.extract([sentences, RETOLD], similarity=similarity, min_score=0.25)
        for sentences in (CLEAN, PRINTED)
    )
    assert [link.score for link in printed.links] == [link.score for link in clean.links]
    assert [link.a.text for link in printed.links] == PRINTED
    expected = [fragment.b for fragment in clean.fragments]
    assert [fragment.b for fragment in printed.fragments] == expected != []
    for fragment in printed.fragments:
        assert PRINTED[fragment.a.sentence][fragment.a.start : fragment.a.end] == fragment.a.text


def test_artefacts_give_no_fragment():
    result = paraext.extract([PRINTED, CLEAN])
    assert [link.wording for link in result.links] == [0] * 4
    assert not result.fragments


def test_numbers_do_not_link_two_lists():
    tea = "1. Boil water.\n2. Warm a pot.\n3. Add leaves.\n4. Pour slowly.\n5. Drink."
    tent = "1. Find flat ground.\n2. Join poles.\n3. Raise canvas.\n4. Hammer pegs.\n5. Sleep."
    assert not paraext.align([tea, tent]).links


def test_stems_and_stop_words_follow_the_language():
    sentence = Sentence("Die Kinder sahen den Häusern nach", language="de")
    assert (sentence.stems[1], sentence.stems[4]) == ("kind", "haus")
    assert sentence.content == [False, True, True, False, True, False]
    a = ["Die Kinder spielten mit den Hunden.", "Die Häuser brannten in den Städten."]
    b = ["Ein Kind streichelt einen Hund.", "Ein Haus steht am Rand einer Stadt."]

    def links(language):
        records = [
            {"doc": k, "sentences": sentences, "language": language}
            for k, sentences in enumerate([a, b])
        ]
        return paraext.align(records, similarity="lexical").links

    assert (len(links("de")), len(links("en"))) == (2, 0)


def test_the_quick_check_misses_no_artefact(rng):
    parts = [*'-‐ \n\t\r\xad\u200b*†¹ﬁ.,!"7x', "word", "ing", "[3]", "[a]", "12", "\n\n"]
    texts = ["".join(rng.choice(parts, rng.integers(1, 7))) for _ in range(20_000)]
    changed = [text for text in texts if artefacts.ARTEFACT.search(text)]
    assert len(changed) > 1000
    assert all(map(artefacts._may_have_artefacts, changed))  # noqa: SLF001


def test_plain_numbers_and_hyphens_are_not_suspect(monkeypatch):
    monkeypatch.setattr(artefacts, "ARTEFACT", None)
    text = "In 1999 a well-known man - aged 42 - paid $3.50 on day 7"
    assert artefacts.remove_artefacts(text) == text
