"""The built-in network. The sentences are model-written."""

import json

import numpy as np
import pytest

import paraext
from paraext.base.threads import allow_threads
from paraext.fragments import candidates
from paraext.meaning import head, overlap
from paraext.model.sentences import Sentence
from paraext.network import reading
from paraext.network.reading import builtin_network
from paraext.trees import RELATIONS
from paraext.words import vec
from tests.conftest import EXAMPLES


def read(*texts):
    return builtin_network().readings(list(map(Sentence, texts)))


def test_a_sentence_gets_its_tree_tags_and_lemmas():
    ((_, parse),) = read("The old geese didn't carry their babies across the river.")
    assert parse.heads == [2, 2, 5, 5, 5, -1, 7, 5, 5, 10, 8, 5]
    assert " ".join(parse.relations) == "det amod nsubj aux neg root poss obj prep det pobj punct"
    assert " ".join(parse.tags) == "DT JJ NNS VBD RB VB PRP$ NNS IN DT NN ."
    assert " ".join(parse.pos[:6]) == "DET ADJ NOUN AUX PART VERB"
    assert " ".join(parse.lemmas[2:8]) == "goose do not carry their baby"


def test_words_that_it_never_saw_are_read_by_their_spelling():
    ((_, parse),) = read("The florbs were snarfling near Zanthorpe.")
    assert [parse.tags[k] for k in (1, 3, 5)] == ["NNS", "VBG", "NNP"]
    assert parse.lemmas[1] == "florb"


def test_word_vectors_put_synonyms_together():
    (a, _), (b, _) = read("A farmer bought a car.", "The automobile was purchased by a peasant.")
    assert (a[[1, 2, 4]] @ b.T).argmax(1).tolist() == [6, 3, 1]
    np.testing.assert_allclose(np.linalg.norm(a, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "Go",
        "?!",
        "他走进了房间。",
        "☃ \u200d \ud83d",
        "x" * 5000,
        "It rained. We left.",
        "dogs and " * 330,
    ],
    ids=range(7),
)
def test_any_words_get_one_tree(text):
    ((vectors, parse),), words = read(text), Sentence(text).words
    assert sorted(parse.top_down) == list(range(len(words)))
    assert parse.heads.count(-1) == parse.relations.count("root") == 1
    assert parse.relations[parse.heads.index(-1)] == "root" and set(parse.relations) <= RELATIONS
    assert len(vectors) == len(parse.lemmas) == len(words) and np.isfinite(vectors).all()


def test_a_sentence_without_words_has_an_empty_reading():
    (vectors, parse), (others, _) = read("", "Go.")
    assert vectors.shape == (0, others.shape[1]) and parse.heads == []


def test_padding_changes_a_reading_only_by_rounding():
    """The network multiplies in int8, on a scale that follows from the whole batch."""
    short = "The ferry left at noon."
    ((alone, parse),), ((padded, beside), _) = read(short), read(short, "And then " * 30)
    np.testing.assert_allclose(alone, padded, atol=0.02)
    assert parse == beside


def test_order_and_threads_change_no_bit(rng, monkeypatch):
    monkeypatch.setattr(reading, "THREADED", 1)
    groups = paraext.read_corpus(EXAMPLES)
    texts = [text for group in groups for doc in group.documents for text in doc.sentences]
    expected, order = read(*texts), rng.permutation(len(texts))
    with allow_threads(3):
        found = read(*(texts[k] for k in order))
    for k, (vectors, parse) in zip(order, found, strict=True):
        assert (vectors.tobytes(), parse) == (expected[k].vectors.tobytes(), expected[k].parse)


def test_threads_share_every_stage_of_one_group_and_change_no_byte(cli, tmp_path, monkeypatch):
    for module in vec, candidates, overlap:
        monkeypatch.setattr(module, "BLOCK", 8)
    for module in reading, head:
        monkeypatch.setattr(module, "THREADED", 1)
    for count in "1", "3":
        cli("extract", EXAMPLES / "tortoise-and-hare", "-o", tmp_path / count, "--workers", count)
    serial, parallel = (json.loads((tmp_path / count / "run.json").read_text()) for count in "13")
    assert serial["checksums"] == parallel["checksums"] and serial["counts"]["fragments"]


def test_the_network_is_under_five_megabytes():
    assert reading.GRAPH.stat().st_size + reading.TABLES.stat().st_size < 5_000_000


def test_a_sentence_in_capitals_is_parsed_as_any_other():
    text = "The monarch passed away in his fortress."
    ((_, usual),), ((_, capitals),) = read(text), read(text.upper())
    assert capitals == usual
