from collections import namedtuple

import numpy as np
import pytest

from paraext import ModelError
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.piece_table import load_table
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.text.tokens import plain
from tests.helpers import encoder_folder
from tests.kernels.test_chunks import random_chunks


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_ENCODER)


Vectors = namedtuple("Vectors", "vector word_vectors")


def encoded(encoder, *texts):
    return list(map(Vectors, *encoder.encode(Batch.of(list(map(Sentence, texts))), words=True)))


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
        load_encoder(str(tmp_path))
    encoder_folder(tmp_path)
    local, default = (encoded(model, "Hi.")[0] for model in (load_encoder(str(tmp_path)), encoder))
    assert np.array_equal(local.vector, default.vector)


def test_chunks_are_cut_as_the_tokenizer_cuts_them(rng):
    tokenizer = load_table(DEFAULT_ENCODER).tokenizer
    for chunk in "[SEP]", "Antidisestablishmentarians,", "x" * 200, *random_chunks(rng, 3000):
        found = np.frombuffer(tokenizer.packed_pieces(chunk.encode()), np.int32)
        assert found.tolist() == tokenizer.pieces(plain(chunk))
