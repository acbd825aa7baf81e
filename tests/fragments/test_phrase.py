"""The default rule, with the real parser and encoder. The sentences are model-written."""

import json
from functools import partial

import numpy as np
import pytest

from paraext import _constituents
from paraext.conflicts.search import ConflictSearch
from paraext.coref.crossing import resolve_across_link
from paraext.coref.wording import resolved_span_text
from paraext.fragments import phrase
from paraext.fragments.candidates import KINDS, candidates
from paraext.fragments.syntax_table import syntax_table
from paraext.text.numbers import numbers
from tests.helpers import linked, parsed


@pytest.fixture
def found(cli, jsonl):
    def run(a, b, *options):
        lines = cli("fragments", jsonl({"id": 0, "a": a, "b": b}), *options).out.splitlines()
        return {(f["a"]["text"], f["b"]["text"]): f for f in map(json.loads, lines)}

    return run


@pytest.fixture
def without_checks(found, monkeypatch):
    def run(a, b):
        with monkeypatch.context() as patched:
            patched.setattr(ConflictSearch, "suspects", lambda *_: [])
            patched.setattr(phrase, "candidates", partial(candidates, keep_trivial=True))
            return found(a, b, "--judge", "links", "--min-fragment-score", 0.3)

    return run


def test_a_reworded_phrase_is_found_once_and_scored(found):
    pairs = found(
        "After the long storm, the farmer purchased a new tractor.",
        "Everyone knows that a neighbour bought a new tractor.",
    )
    (fragment,) = (found for (a, _), found in pairs.items() if "purchased" in a)
    assert "purchased a new tractor" in fragment["a"]["text"]
    assert "bought a new tractor" in fragment["b"]["text"]
    assert 0.5 < fragment["score"] <= 1


@pytest.mark.parametrize(
    ("a", "b", "kept"),
    [
        ("purchased two horses", "bought two horses", True),
        ("purchased two horses", "bought three horses", False),
        ("purchased 2,000 horses", "bought two thousand horses", True),
        ("purchased 2,500 horses", "bought two thousand five hundred horses", True),
        ("did not purchase the horses", "did buy the horses", False),
        ("never purchased the horses", "never bought the horses", True),
        ("purchased the horses", "sold the horses", False),
        ("thinks the plan possible", "thinks the plan impossible", False),
        ("purchased a young horse", "bought five young horses", False),
        ("purchased 3 cows and 5 pigs", "bought 5 cows and 3 pigs", False),
        ("measured -5 degrees", "recorded 5 degrees", False),
        ("refused the offer", "rejected the offer", True),
        ("refused to sign the letter", "decided to sign the letter", False),
        ("released Tom from prison", "freed Mary from prison", False),
        ("met Tom and Jack", "met Jack and Tom", False),
        ("thanked Wilson warmly", "thanked him warmly", False),
        ("paints the fences", "painted a fence", False),
    ],
)
def test_trivial_and_contradictory_pairs_are_dropped(found, without_checks, a, b, kept):
    pair = f"It rained all day, so Anna {a}.", f"We hear from town that Anna {b}."
    assert bool(found(*pair)) == kept
    assert without_checks(*pair)


def test_who_does_what_to_whom_must_agree(found, without_checks):
    first = "It is said that the dog chased the cat."
    assert found(first, "Everyone saw how the dog pursued the cat.")
    assert not found(first, "Everyone saw how the cat pursued the dog.")
    assert without_checks(first, "Everyone saw how the cat pursued the dog.")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two thousand five hundred", {2500}),
        ("one million two hundred thousand", {1_200_000}),
        ("a hundred and five", {105}),
        ("2.5 million", {2_500_000}),
        ("two dozen eggs and a dozen hens", {24, 12}),
        ("both came twice in the 1960s", {2, 1960}),
        ("the twenty - first", {21}),
        ("o for a b52", set()),
        ("50 - 100 houses in 1990 1000 men", {50, 100, 1990, 1000}),
        ("between two hundred and three hundred", {200, 300}),
        ("2 hundred thousand or three trillion", {200_000, 3 * 10**12}),
        ("4.1 million", {4_100_000}),
        ("hundreds of thousands", set()),
    ],
)
def test_numbers(text, values):
    assert numbers(text.split()) == values


def test_phrases_keep_their_complements_and_may_drop_their_adjuncts():
    sentence = parsed(
        "Ann/NNP/1/nsubj sold/VBD/-1/root old/JJ/3/amod cars/NNS/1/obj in/IN/1/prep Rome/NNP/4/pobj"
    )
    rows, _ = _constituents.phrases(syntax_table([sentence]), np.array([0, 6]))
    assert {(KINDS[kind], " ".join(sentence.words[i:j])) for i, j, kind, *_ in rows} == {
        ("NP", "old cars"),
        ("PP", "in Rome"),
        ("VP", "sold old cars"),
        ("VP", "sold old cars in Rome"),
        ("S", "Ann sold old cars"),
        ("S", "Ann sold old cars in Rome"),
    }


def test_a_name_across_the_link_resolves_a_pronoun_for_that_link_alone():
    a = parsed("took/VBD/-1/root his/PRP$/2/poss cane/NN/0/obj")
    b = parsed("stole/VBD/-1/root House/NNP/3/poss 's/POS/1/case cane/NN/0/obj")
    named, _ = resolve_across_link(a, b, linked(a, b, "0-0 1-1 2-3"))
    assert resolved_span_text(named, 0, 3) == "took House's cane"
    assert resolved_span_text(a, 0, 3) == "took his cane"


def test_a_pronoun_is_not_resolved_to_another_party_of_its_clause():
    a = parsed("Tom/NNP/1/nsubj hit/VBD/-1/root him/PRP/1/obj")
    b = parsed("Jo/NNP/1/nsubj hit/VBD/-1/root Tom/NNP/1/obj")
    assert (
        resolved_span_text(resolve_across_link(a, b, linked(a, b, "1-1 2-2"))[0], 0, 3)
        == "Tom hit him"
    )
