"""The paper's systems and baselines, end to end."""

import json
import random

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

import paraext
from paraext.engine.settings import Settings
from paraext.matching.bleu import Bleu
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from tests.conftest import EXAMPLES
from tests.helpers import records

WOLF = EXAMPLES / "boy-who-cried-wolf"
PAIRS = [
    {"a": f"{subject} bought {thing}", "b": f"{subject} purchased {thing} today"}
    for subject in ("Ann", "Bob", "the man")
    for thing in ("milk", "a car", "some shoes")
]


def test_bleu_equals_sacrebleu():
    rng = random.Random(0)
    texts = [" ".join(rng.choices("abcd", k=rng.randrange(12))) for _ in range(40)]
    peer = BLEU(tokenize="none", smooth_method="add-k", effective_order=True)
    one_way = np.array([[peer.sentence_score(a, [b]).score / 100 for b in texts] for a in texts])
    found = Bleu(Batch.of(list(map(Sentence, texts))))(slice(None), slice(None))
    assert found == pytest.approx((one_way + one_way.T) / 2, abs=1e-5)


def test_clustering_ignores_order_and_msa_does_not():
    told = ["the king died at night", "a war broke out", "we baked some bread"]
    found = {
        method: paraext.align([told, told[::-1]], method=method, similarity="bleu").links
        for method in ("cluster", "msa")
    }
    assert [link.a.text for link in found["cluster"]] == told
    assert all(link.a.text == link.b.text for link in found["cluster"])
    assert len(found["msa"]) == 1


def test_the_random_baseline_links_half_of_all_pairs_and_repeats():
    documents = [[f"{name} {n}" for n in range(30)] for name in "ab"]
    links = paraext.align(documents, method="random").links
    assert 400 < len(links) < 500
    assert paraext.align(documents, method="random").links == links


def test_explicit_options_override_the_preset():
    settings = Settings(preset="paper", fragments="lcs")
    assert (settings.method, settings.aligner, settings.fragments) == ("msa", "hmm", "lcs")


@pytest.mark.parametrize("rule", ["vp", "chunk", "lcs"])
def test_the_preset_keeps_its_word_model(cli, tmp_path, rule):
    command = "extract", WOLF, "--preset", "paper", "--fragments", rule, "-o"
    cli(*command, tmp_path / "a")
    cli(*command, tmp_path / "b", "--word-model", tmp_path / "a/words.npz")
    assert records(tmp_path / "a/fragments.jsonl") == records(tmp_path / "b/fragments.jsonl") != []


def test_a_saved_word_model_gives_the_same_links(cli, jsonl, tmp_path):
    pairs, model = jsonl({"a": "", "b": "x"}, {"a": "x " * 2500, "b": "x"}, *PAIRS), tmp_path / "m"
    trained = cli("words", pairs, "--aligner", "hmm", "--scores", "--save-word-model", model)
    assert cli("words", pairs, "--word-model", model, "--scores").out == trained.out
    assert "over 1000 words" in trained.err
    assert cli("words", pairs, "--word-model", model).out.startswith("\n\n0-0 1-1")
    assert "word model" in cli("words", pairs, "--word-model", pairs, status=2).err


def test_training_on_parallel_files(cli, jsonl, tmp_path):
    a, b = tmp_path / "en", tmp_path / "fr"
    a.write_text("red car\nred house\nblue house\n\nblue car\n" * 5 + "\n")
    b.write_text("auto rouge\nmaison rouge\nmaison bleue\n\nauto bleue\n" * 5)
    pairs = jsonl({"a": "blue car", "b": "auto bleue"})
    assert cli("words", pairs, "--train", a, b).out == "0-1 1-0\n"
    b.write_text("auto rouge\n")
    assert "en:2: this line has no partner" in cli("words", pairs, "--train", a, b, status=2).err


def test_fragments_keep_the_text_beside_the_resolved_text():
    a = ["House was tired.", "He decided to sell his old car."]
    b = ["House felt weary.", "House chose to auction his old car."]
    (found,) = paraext.extract([a, b], fragments="vp").fragments
    assert (found.a.text, found.a.resolved) == ("to sell his old car", "to sell House's old car")


def test_resolve(cli, jsonl):
    corpus = jsonl({"doc": "d", "text": "Gregory House was tired. He sold his car."})
    first, _ = map(json.loads, cli("resolve", corpus).out.splitlines())
    assert first["pronoun"] == {"sentence": 1, "start": 0, "end": 2, "text": "He"}
    assert first["antecedent"] == {"sentence": 0, "start": 0, "end": 13, "text": "Gregory House"}
