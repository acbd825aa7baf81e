from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from paraext import InputError, _constituents, _triviality
from paraext.base.arrays import starts_of
from paraext.fragments import candidates as search
from paraext.fragments.candidates import KINDS, candidates
from paraext.fragments.phrase import choose
from paraext.fragments.syntax_table import syntax_table
from paraext.model.sentences import Sentence
from paraext.trees import Parse
from paraext.words.table import PairTable
from tests.kernels.random_pairs import edited, random_group, random_sentence
from tests.kernels.test_spans import row
from tests.reference import candidates as reference
from tests.reference.constituents import phrases


def phrases_of(sentences):
    starts = starts_of([len(sentence.words) for sentence in sentences])
    rows, firsts = _constituents.phrases(syntax_table(sentences), starts)
    return [
        sorted((start, end, head, KINDS[kind]) for start, end, kind, head, *_ in part.tolist())
        for part in np.split(rows, firsts[1:-1])
    ]


def test_phrases_equal_the_reference(rng):
    sentences = [random_sentence(rng, longest) for longest in [8] * 600 + [40] * 300]
    sentences.append(Sentence("").with_parse(Parse([], [], [], [], [])))
    found = phrases_of(sentences)
    assert found == [sorted(phrases(sentence.parse)) for sentence in sentences]
    assert {phrase[-1] for of_sentence in found for phrase in of_sentence} == set(KINDS)


def test_more_phrases_than_were_guessed_are_all_listed():
    heads, relations = [-1, *range(29)], ["root", *["advcl"] * 29]
    parse = Parse(heads, relations, ["VERB"] * 30, ["VB"] * 30, ["go"] * 30)
    (found,) = phrases_of([Sentence("go " * 30).with_parse(parse)])
    assert found == sorted(phrases(parse)) and len(found) > 300


def test_a_callers_bad_parse_harms_nothing():
    sentence = Sentence("dogs bark")
    parse = Parse([1, 0], ["nsubj", "relcl"], ["NOUN", "VERB"], ["NNS", "VBP"], ["dog", "bark"])
    assert phrases_of([sentence.with_parse(parse)]) == [[(0, 2, 0, "NP")]]
    for heads, message in ([1, 2], "no word of its sentence"), ([-1], "an entry for each word"):
        with pytest.raises(InputError, match=message):
            syntax_table([sentence.with_parse(replace(parse, heads=heads))])


def test_triviality_equals_the_reference(rng):
    firsts = [random_sentence(rng, 7) for _ in range(3000)]
    table = PairTable([(first, edited(rng, first)) for first in firsts])
    spans = np.hstack(
        [
            np.column_stack([rng.integers(0, 2, 3000) * (side > 2), side - (side > 4)])
            for side in table.lengths.T
        ]
    )
    found = _triviality.classify(table.words, syntax_table(table.sentences), table.bounds, spans)
    asked = zip(table.pairs, spans.tolist(), strict=True)
    assert found.tolist() == [reference.triviality(a, s[:2], b, s[2:]) for (a, b), s in asked]
    assert len(Counter(found.tolist())) == 3


def test_words_that_are_only_spaced_otherwise_are_trivial():
    def noun_phrase(text):
        words = text.split()
        same = [[value] * len(words) for value in (-1, "dep", "NOUN", "NN")]
        return Sentence(text).with_parse(Parse(*same, words))

    others = "red spaceship lands", "red shipspace lands"
    table = PairTable([(noun_phrase("red space ship lands"), noun_phrase(b)) for b in others])
    nodes, spans = syntax_table(table.sentences), np.array([[0, 3, 0, 2]] * 2)
    found = _triviality.classify(table.words, nodes, table.bounds, spans)
    assert found.tolist() == [search.TRIVIAL, search.REWORDED]


@pytest.mark.parametrize("has_cosines", [False, True])
def test_candidates_equal_the_reference(rng, has_cosines, monkeypatch):
    monkeypatch.setattr(search, "BLOCK", 100)
    pairs = random_group(rng, 300, has_cosines=has_cosines)
    found = candidates(pairs, keep_trivial=True)
    _, links, spans = found.questions
    rows = np.column_stack([links, spans, found.kinds, found.triviality]).tolist()
    for link, pair in enumerate(pairs):
        for x, y, triviality, features in reference.candidates(pair):
            key = [link, *x[:2], *y[:2], KINDS.index(x.kind), KINDS.index(y.kind), triviality]
            expected = pytest.approx(features, abs=1e-4)
            alike = [k for k, other in enumerate(rows) if other == key]
            rows[next(k for k in alike if row(found.features, k) == expected)] = None
    assert len(rows) > 100 and not any(rows)


@pytest.mark.parametrize("depth", [1, 3])
def test_the_choice_equals_the_reference(rng, depth):
    pairs = random_group(rng, 600)
    found = candidates(pairs, keep_trivial=True)
    order = rng.permutation(len(found.kinds))
    chosen = choose(pairs, found, order, depth).tolist()
    assert chosen == reference.choose(pairs, found.questions, order, depth)
    assert 20 < len(chosen) < len(order)
