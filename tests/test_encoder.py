from collections import namedtuple

import numpy as np
import pytest

from paraext import ModelError
from paraext.encoders.onnx import DEFAULT_ENCODER, OnnxEncoder, locate
from paraext.model.sentences import Sentence


@pytest.fixture(scope="module")
def encoder():
    return OnnxEncoder(DEFAULT_ENCODER)


Vectors = namedtuple("Vectors", "vector word_vectors")


def encoded(encoder, *texts):
    return list(map(Vectors, *encoder.encode([Sentence(text) for text in texts], words=True)))


def test_paraphrases_are_closer_than_other_sentences(encoder):
    a, b, c = encoded(encoder, "The king died.", "The monarch passed away.", "Bake for an hour.")
    assert a.vector @ b.vector > 0.6 > 0.2 > a.vector @ c.vector
    assert (a.word_vectors[1] @ b.word_vectors.T).argmax() == 1


def test_the_end_of_a_long_sentence_counts(encoder):
    a, b = encoded(encoder, "word " * 700 + "king", "word " * 700 + "bread")
    assert a.word_vectors.shape == (701, 384)
    assert not np.array_equal(a.vector, b.vector)


def test_order_does_not_matter(encoder):
    texts = [f"Sentence number {n} is here{'!' * (n % 4)}" for n in range(60)] + [""]
    backwards = encoded(encoder, *reversed(texts))[::-1]
    assert all(
        np.array_equal(a.vector, b.vector)
        for a, b in zip(encoded(encoder, *texts), backwards, strict=True)
    )


def test_an_encoder_from_a_folder(encoder, tmp_path):
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        OnnxEncoder(str(tmp_path))
    for source, name in zip(locate(DEFAULT_ENCODER), ["model.onnx", "tokenizer.json"], strict=True):
        (tmp_path / name).symlink_to(source)
    own, default = (encoded(model, "Hi.")[0] for model in (OnnxEncoder(str(tmp_path)), encoder))
    assert np.array_equal(own.vector, default.vector)
