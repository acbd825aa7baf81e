"""The neural language model, and what it changes in a rewrite."""

import random
import shutil

import numpy as np
import pytest

from paraext import InputError, ModelError, pivot
from paraext.encoders.hub import fetch
from paraext.model.sentences import Sentence
from paraext.pivot.rewrite import gpt2
from paraext.pivot.rewrite.edit_scores import gpt2_features
from paraext.pivot.rewrite.substitution import Edit


@pytest.fixture
def path(built, bitext):
    lines = [(word, "grande", "0-0", f"(JJ {word})") for word in ("big", "large") * 5]
    return built(bitext(lines))


def test_probabilities_equal_those_of_transformers(path, tmp_path):
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel

    torch.manual_seed(0)
    config = GPT2Config(n_embd=16, n_layer=2, n_head=4, initializer_range=0.5)
    reference = GPT2LMHeadModel(config).eval()
    folder = tmp_path / "tiny"
    reference.save_pretrained(folder)
    shutil.copy(fetch(gpt2.NAME, "tokenizer.json", gpt2.REVISION), folder)
    rng = random.Random(0)
    texts = [tuple(rng.choices([5, 6, 700], k=rng.randint(1, 9))) for _ in range(30)]
    for text, ours in zip(texts, gpt2.load(folder)(texts), strict=True):
        logits = reference(torch.tensor([[config.bos_token_id, *text[:-1]]])).logits[0].detach()
        assert np.allclose(ours, logits.log_softmax(1)[range(len(text)), text], atol=1e-3)
    assert pivot.Table(path, lm=folder, min_score=0).rewrite("We saw a big dog.")


def test_a_word_that_breaks_an_idiom_scores_less(path):
    def loss(sentence):
        neural, plain = (
            pivot.Table(path, lm=lm, min_score=0).rewrite(sentence)[0].score
            for lm in (None, "table")
        )
        return plain - neural

    assert loss("Relax, it is no big deal.") - 0.1 > loss("They live in a big house.")


def test_an_edit_reads_the_same_among_others_and_late_in_a_long_sentence():
    opening = "We talked and walked, " * 300

    def read(*words):
        edits = [
            Edit((0, 1), word, "X", Sentence(f"{opening}and drank a cup of {word}."), False)
            for word in words
        ]
        sentence = Sentence(f"{opening}and drank a cup of tea.")
        return gpt2_features(gpt2.load(None), sentence, edits)["reads worse"]

    among = read(*["coffee"] * 13, "bicycle")
    assert among[-1] == pytest.approx(read("bicycle")[0], abs=1e-3)
    assert among[-1] > among[0] + 3


def test_a_missing_model_stops_the_rewrite(path, tmp_path, monkeypatch):
    gpt2.load.cache_clear()
    monkeypatch.setattr(gpt2, "fetch", lambda *_: tmp_path / "absent")
    for lm in None, "gpt2", tmp_path:
        with pytest.raises(ModelError, match=r"cannot be loaded.*--lm table"):
            pivot.Table(path, lm=lm, min_score=0).rewrite("A big dog ran.")
    assert pivot.Table(path, lm="table", min_score=0).rewrite("A big dog ran.")


def test_gpt2_needs_the_hybrid_ranking(path):
    with pytest.raises(InputError, match="hybrid"):
        pivot.Table(path, lm="gpt2", ranking="probability").rewrite("A big dog ran.")
