"""Texts that share no order, passages that have moved, and coverage. Texts are model-written."""

import csv
import io
import json
import random

import pytest

import paraext
from tests.helpers import records
from tests.runs.corpora import retellings

ARTICLE = [
    "Storm Edda reached the island of Norra shortly after midnight on Tuesday.",
    "Waves of nine metres broke over the old harbour wall.",
    "Residents said they had heard the wind rising all evening.",
    "The ferry company cancelled every crossing until Friday.",
    "A spokeswoman thanked passengers for their patience.",
    "About 4,000 homes lost power when a pylon collapsed near the quarry.",
    "Engineers from the mainland are expected later this week.",
    "The school gym was opened as a shelter for stranded tourists.",
    "Volunteers handed out soup and blankets.",
    "The council will discuss new flood defences in March.",
]
SUMMARY = [
    "Stranded tourists found shelter in the school gym, where a juggler entertained them.",
    "A collapsed pylon left 4,000 homes without power.",
    "Peaches ripen best on southern slopes.",
    "Every ferry crossing is cancelled until Friday.",
    "Storm Edda hit Norra on Tuesday.",
]
NEWS = {"article": ARTICLE, "summary": SUMMARY}
SUPPORT = {0: 7, 1: 5, 3: 3, 4: 0}


def places(result):
    return {(link.a.sentence, link.b.sentence) for link in result.links}


@pytest.mark.parametrize("similarity", ["static", "lexical"])
def test_a_summary_in_another_order_is_linked(similarity):
    found = places(paraext.align(NEWS, similarity=similarity))
    assert found == {(source, index) for index, source in SUPPORT.items()}


@pytest.mark.parametrize(("length", "moved"), [(300, 40), (2400, 6), (2400, 800)])
def test_a_moved_passage_is_linked_at_any_length(length, moved):
    old, new = retellings(0, 2, length)
    new = new[moved:] + new[:moved]
    found = places(paraext.align([old, new], similarity="lexical"))
    assert found == {(k, (k - moved) % length) for k in range(length)}


def test_a_moved_passage_is_found_where_the_texts_share_no_words(rng):
    vectors = rng.normal(size=(2000, 64))
    order = [*range(700, 2000), *range(700)]
    documents = [[f"{letter}{k}" for k in range(2000)] for letter in "ab"]
    result = paraext.align(documents, vectors=[vectors, vectors[order]], similarity="vec")
    assert places(result) <= {(old, new) for new, old in enumerate(order)}
    assert len(result.links) > 1990


def test_coverage_says_what_is_supported_and_what_is_not():
    result = paraext.align(NEWS, coverage=True, min_score=1)
    assert not result.links and [record.text for record in result.coverage] == ARTICLE + SUMMARY
    summary = result.coverage[len(ARTICLE) :]
    assert {k: summary[k].partners[0].sentence for k in SUPPORT} == SUPPORT
    missing = [[record.text[slice(*span)] for span in record.missing] for record in summary]
    assert missing[0][-1] == "juggler entertained" and missing[3] == []
    assert missing[2] == ["Peaches ripen best on southern slopes"]
    assert summary[2].covered == 0 < summary[0].covered < summary[3].covered == 1


def test_two_partners_cover_a_sentence_together():
    joined = "Waves broke over the harbour wall and the ferry company cancelled every crossing."
    record = paraext.align([ARTICLE, [joined]], coverage=True).coverage[-1]
    assert {partner.sentence for partner in record.partners} >= {1, 3} and record.covered == 1


def test_a_synonym_covers_a_word_and_another_number_does_not():
    documents = [
        ["The physician treated twelve children."],
        ["The doctor treated fifteen children."],
    ]
    record = paraext.align(documents, coverage=True).coverage[0]
    assert [record.text[slice(*span)] for span in record.missing] == ["twelve"]


@pytest.mark.parametrize(
    ("source", "summary", "missing"),
    [
        ("Residents did support the toll.", "Residents did not support the toll.", ["not"]),
        ("Tuesday was the day of the vote.", "Wednesday was the day of the vote.", ["Wednesday"]),
        ("The work will last three years.", "The work will last 3 years.", []),
    ],
)
def test_the_words_that_decide_count(source, summary, missing):
    record = paraext.align([[source], [summary]], coverage=True).coverage[1]
    assert [record.text[slice(*span)] for span in record.missing] == missing


def test_a_run_stores_exports_and_loads_its_coverage(cli, jsonl, tmp_path):
    corpus = jsonl(*({"doc": name, "sentences": [*texts, ""]} for name, texts in NEWS.items()))
    run = tmp_path / "run"
    assert "cover least" in cli("extract", corpus, "-o", run, "--coverage").out
    stored = records(run / "coverage.jsonl")
    assert list(stored[0]) == ["group", "doc", "sentence", "text", "partners", "covered", "missing"]
    assert list(stored[0]["partners"][0]) == ["doc", "sentence", "score"]
    expected = paraext.extract(corpus, coverage=True)
    assert (
        paraext.load_run(run)["default"] == expected and len(expected.to_pandas("coverage")) == 17
    )
    rows = list(
        csv.DictReader(io.StringIO(cli("export", run, "--coverage", "--format", "csv").out))
    )
    assert rows[11]["missing"].endswith("juggler entertained") and rows[11]["partners"].startswith(
        "article 7 ("
    )
    printed = cli("export", run, "--coverage", "--format", "jsonl").out
    assert list(map(json.loads, printed.splitlines())) == stored
    cli("export", run, "--coverage", "-o", tmp_path / "coverage.parquet")
    assert "sheet or jsonl" in cli("export", run, "--coverage", "--format", "tmx", status=2).err
    cli("align", corpus, "-o", run, "--overwrite")
    assert not (run / "coverage.jsonl").exists()
    assert "align --coverage" in cli("export", run, "--coverage", "--format", "csv", status=2).err


def test_a_rejected_link_covers_nothing(cli, jsonl, tmp_path):
    corpus = jsonl(*({"doc": name, "sentences": texts} for name, texts in NEWS.items()))
    sides = {"a": {"doc": "article", "sentence": 3}, "b": {"doc": "summary", "sentence": 3}}
    marks = jsonl(sides | {"verdict": "reject"}, name="marks.jsonl")
    cli("align", corpus, "-o", tmp_path / "run", "--coverage", "--corrections", marks)
    assert records(tmp_path / "run/coverage.jsonl")[13]["covered"] < 0.5


def test_a_story_that_fills_the_pile_is_one_group():
    draw = random.Random(0)

    def with_slips(word):
        place = draw.randrange(len(word))
        return (
            word[:place] + draw.choice("qxzjk") + word[place + 1 :]
            if draw.random() < 0.15
            else word
        )

    copies = [[" ".join(map(with_slips, text.split())) for text in ARTICLE] for _ in range(100)]
    assert len(paraext.group(copies)) == 1
