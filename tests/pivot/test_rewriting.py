"""The hybrid ranking, and rewrites of whole sentences."""

import json
import sys

import pytest

from paraext import InputError, pivot
from paraext.pivot.editing import Edit
from paraext.pivot.inflecting import is_variant
from paraext.pivot.varying import varied
from tests.pivot.conftest import LINES

WORDS = {
    "comprar": ("VB", "buy", "purchase"),
    "coche": ("NN", "car", "automobile"),
    "rapido": ("RB", "quickly", "rapidly"),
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
    found = pivot.Table(path).lookup("colour")
    assert found[0].paraphrase == "hue"
    assert {"color", "colours"} <= {own.paraphrase for own in found[1:]}
    assert found == sorted(found, key=lambda own: -own.score)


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
    found = pivot.Table(path, min_score=0.01, lm="none").rewrite(SENTENCE)
    texts = [own.sentence for own in found]
    assert len(set(texts)) == len(texts) >= 3
    assert all(
        any(word in own for own in texts) for word in ("rapidly", "purchased", "automobiles")
    )
    assert any("rapidly" in own and "automobiles" in own for own in texts)
    assert all(SENTENCE.replace(own.phrase, own.paraphrase) == own.sentence for own in found)
    assert found == sorted(found, key=lambda own: -own.score)


def test_a_name_is_not_rewritten_unasked(path):
    table = pivot.Table(path, min_score=0)
    assert table.rewrite("We met Anna Hue there.") == []
    assert table.rewrite("We like the hue there.")


def test_edits_are_joined_while_all_are_likely_to_be_right():
    def edit(word, score):
        return Edit((word, word + 1), str(score), "X", None, False, score)

    best, beside, far, weak = edit(0, 0.9), edit(1, 0.8), edit(5, 0.7), edit(9, 0.55)
    assert list(varied([best, beside, far, weak], 0.5)) == [
        [best],
        [beside, far],
        [weak],
        [best, far],
    ]


def test_sentences_come_from_standard_input(cli, path, tmp_path, monkeypatch):
    (given := tmp_path / "in.txt").write_text(f"{SENTENCE}\r\n\nZebras graze.\n{SENTENCE}")
    with given.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        printed = cli("pivot", "rewrite", path, "--top", 1, "--min-score", 0.01)
    first, last = map(json.loads, printed.out.splitlines())
    assert (first["line"], first["original"], last) == (1, SENTENCE, first | {"line": 4})
    assert ":3: no rewrite" in printed.err
    alone = json.loads(cli("pivot", "rewrite", path, "--top", 1, SENTENCE, "--min-score", 0.01).out)
    assert alone.items() < first.items()


def test_a_whole_text_is_refused(path):
    with pytest.raises(InputError, match="words"):
        pivot.Table(path).rewrite(SENTENCE * 200)
