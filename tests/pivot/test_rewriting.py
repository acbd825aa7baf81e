"""The hybrid ranking, and rewrites of whole sentences."""

import json
import sys

import pytest

from paraext import InputError, pivot
from paraext.model.sentences import Sentence
from paraext.pivot.rewrite.diversity import combine_edits
from paraext.pivot.rewrite.filters import tags_agree
from paraext.pivot.rewrite.substitution import Edit
from paraext.pivot.syntax.inflection import is_variant
from paraext.pivot.syntax.parsers import tree_parser
from tests.pivot.conftest import LINES

WORDS = {
    "comprar": ("VB", "buy", "purchase"),
    "coche": ("NN", "car", "automobile"),
    "rapido": ("RB", "quickly", "rapidly"),
    "ninos": ("NNS", "kids", "children"),
    "hora": ("NN", "a.m.", "p.m."),
    "tiempo": ("NN", "year", "decade"),
    "color": ("NN", "colour", "color", "color", "color", "colours", "colours", "hue"),
}
SENTENCE = "She quickly bought two cars in Paris."


@pytest.fixture
def path(built, bitext):
    lines = [
        (word, foreign, "0-0", f"({tag} {word})")
        for foreign, (tag, *words) in WORDS.items()
        for word in words * 3
    ]
    return built(bitext(LINES), bitext(lines, "words"))


@pytest.mark.parametrize(
    ("phrase", "first"),
    [("bought", "purchased"), ("buying", "purchasing"), ("cars", "automobiles")],
)
def test_a_lookup_goes_through_the_lemma(path, phrase, first):
    assert pivot.Table(path).lookup(phrase)[0].paraphrase == first
    assert pivot.Table(path, ranking="probability").lookup(phrase) == []


def test_other_forms_come_after_real_paraphrases(path):
    assert pivot.Table(path, ranking="probability").lookup("colour")[0].paraphrase == "color"
    paraphrases = pivot.Table(path).lookup("colour")
    assert paraphrases[0].paraphrase == "hue"
    assert {"color", "colours"} <= {entry.paraphrase for entry in paraphrases[1:]}
    assert paraphrases == sorted(paraphrases, key=lambda entry: -entry.score)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("go", "went", True),
        ("child", "children", True),
        ("organise", "organized", True),
        ("one", "1", True),
        ("go", "leave", False),
        ("one", "two", False),
    ],
)
def test_variants(a, b, same):
    assert is_variant([a], [b]) == same


def test_only_the_hybrid_ranking_gives_a_relation(cli, path):
    assert json.loads(cli("pivot", "lookup", path, "buy").out)["relation"] == "equivalent"
    plain = json.loads(cli("pivot", "lookup", path, "buy", "--ranking", "probability").out)
    assert list(plain) == ["phrase", "paraphrase", "label", "score"]


def test_a_whole_sentence_gets_varied_rewrites(path):
    rewrites = pivot.Table(path, min_score=0.01, lm="none").rewrite(SENTENCE)
    texts = [rewrite.sentence for rewrite in rewrites]
    assert len(set(texts)) == len(texts) >= 3
    assert all(
        any(word in text for text in texts) for word in ("rapidly", "purchased", "automobiles")
    )
    assert any("rapidly" in text and "automobiles" in text for text in texts)
    assert all(
        SENTENCE.replace(rewrite.phrase, rewrite.paraphrase) == rewrite.sentence
        for rewrite in rewrites
    )
    assert rewrites == sorted(rewrites, key=lambda rewrite: -rewrite.score)


@pytest.mark.parametrize("ranking", ["hybrid", "probability"])
def test_names_and_addresses_are_not_rewritten_unasked(path, ranking):
    table = pivot.Table(path, ranking=ranking, min_score=0, constraint="extraction")
    for text in "Anna Hue", "hue.org", "/usr/hue", "me@hue", "#hue", "{hue}", "re-hue", "?q=hue":
        assert table.rewrite(f"We saw {text} there.") == []
    for text in "hue", '("hue"),', "hue's", "hue—", "*hue*":
        assert table.rewrite(f"We saw the {text} there.")


@pytest.mark.parametrize("ranking", ["probability", None])
@pytest.mark.parametrize(("opening", "measure"), [("We left at 7", "a.m."), ("It took a", "year")])
def test_a_measure_is_not_exchanged_for_another(path, opening, measure, ranking):
    options = {"min_score": 0, "constraint": "extraction"}
    assert pivot.Table(path, ranking="probability", **options).lookup(measure)
    assert pivot.Table(path, ranking=ranking, **options).rewrite(f"{opening} {measure} then.") == []


def test_an_abbreviation_keeps_its_last_stop(path):
    assert pivot.Table(path, ranking="probability").lookup("p.m.")[0].paraphrase == "a.m."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The kids' toys broke.", "The children's toys broke."),
        ("The children’s toys broke.", "The kids’ toys broke."),
        ("We said 'the kids' at once.", "We said 'the children' at once."),
    ],
)
def test_a_possessive_is_mended(path, old, new):
    (rewrite,) = pivot.Table(path, min_score=0).rewrite(old)
    assert rewrite.sentence == new
    assert {rewrite.phrase, rewrite.paraphrase} == {"kids", "children"}


def test_a_noun_keeps_its_number_before_another():
    trees = tree_parser("spacy", None)(
        [Sentence(f"I saw the {noun} of John.") for noun in ("picture", "image", "images")]
    )
    assert [tags_agree(trees[0], tree, 2, 6, inside=True) for tree in trees[1:]] == [True, False]


def test_edits_are_joined_while_all_are_likely_to_be_right():
    def edit(word, score):
        return Edit((word, word + 1), str(score), "X", None, False, score)

    best, beside, far, weak = edit(0, 0.9), edit(1, 0.8), edit(5, 0.7), edit(9, 0.55)
    assert list(combine_edits([best, beside, far, weak], 0.5)) == [
        [best],
        [beside, far],
        [weak],
        [best, far],
    ]


def test_sentences_come_from_standard_input(cli, path, tmp_path, monkeypatch):
    text = f"{SENTENCE}\r\n\nZébras graze.\n{SENTENCE * 99}\n{SENTENCE}"
    (source := tmp_path / "in.txt").write_text(text, "cp1252")
    options = "--top", 1, "--min-score", 0.01, "--encoding", "cp1252"
    with source.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        printed = cli("pivot", "rewrite", path, *options)
    first, last = map(json.loads, printed.out.splitlines())
    assert (first["line"], first["original"], last) == (1, SENTENCE, first | {"line": 5})
    assert ":3: no rewrite" in printed.err and ":4: skipped" in printed.err
    alone = json.loads(cli("pivot", "rewrite", path, "--top", 1, SENTENCE, "--min-score", 0.01).out)
    assert alone.items() < first.items()


def test_a_whole_text_is_refused(path):
    with pytest.raises(InputError, match="words"):
        pivot.Table(path).rewrite(SENTENCE * 200)
