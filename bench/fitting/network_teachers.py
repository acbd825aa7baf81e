"""What the teachers say of the sentences that the built-in network learns from.

spaCy's English models give tags, lemmas and trees, and MiniLM gives word vectors. Their answers
take most of an hour, so they are kept in build/fit.
"""

import json

import numpy as np

from bench.fitting.common import cached
from paraext.base.arrays import unit_rows
from paraext.base.devices import one_torch_thread
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER, TOKENIZER, locate
from paraext.model.batches import Batch
from paraext.parsing.spacy_parser import SpacyParser

QUICK_PARSER, BEST_PARSER = "en_core_web_sm", "en_core_web_trf"
WIDTH = 192  # The principal components of MiniLM's word vectors that are kept.
BLOCK = 2000  # Sentences.
FICTION_READ = 68_000  # Sentences, by MiniLM.


def words_of(sentences):
    return [sentence.words for sentence in sentences]


def blocks(sentences):
    return (sentences[start : start + BLOCK] for start in range(0, len(sentences), BLOCK))


def parses(model, sentences):
    """A parse of each sentence by one of spaCy's models."""

    def parse():
        import spacy

        parser = SpacyParser(spacy.load(model, exclude=["ner"], config={"nlp.batch_size": 32}))
        by_length, by_sentence = sorted(sentences, key=lambda sentence: len(sentence.words)), {}
        with one_torch_thread():
            for block in blocks(by_length):
                by_sentence.update(zip(block, parser(block), strict=True))
        return [by_sentence[sentence] for sentence in sentences]

    return cached(model, words_of(sentences), parse)


def word_vectors(fiction, modern):
    """Give the words MiniLM's vectors on their principal axes: words × WIDTH, of length 1.

    The words of the fiction after its first FICTION_READ sentences get zeros, which teach nothing.
    """
    sentences = fiction + modern

    def encode():
        encoder = load_encoder(DEFAULT_ENCODER)

        def vectors_of(block):
            return np.concatenate(encoder.encode(Batch.of(block), words=True).words)

        def projected(part):
            centred = (vectors_of(block) - sample.mean(0) for block in blocks(part))
            return [unit_rows(block @ axes).astype(np.float16) for block in centred]

        sample = vectors_of(sentences[:: len(sentences) // (3 * BLOCK) + 1])
        axes = np.linalg.eigh(np.cov(sample.T))[1][:, ::-1][:, :WIDTH].astype(np.float32)
        unread = np.zeros((sum(map(len, words_of(fiction[FICTION_READ:]))), WIDTH), np.float16)
        return np.concatenate([*projected(fiction[:FICTION_READ]), unread, *projected(modern)])

    return cached("vectors", words_of(sentences), encode)


def lone_pieces():
    """MiniLM's word pieces in ASCII, and the state of each when it stands alone."""
    encoder = load_encoder(DEFAULT_ENCODER)
    tokenizer = json.loads((locate(DEFAULT_ENCODER)[0] / TOKENIZER).read_bytes())
    numbers = {
        piece: number
        for piece, number in tokenizer["model"]["vocab"].items()
        if piece.isascii() and (piece == "[" or not piece.startswith("["))
    }
    windows = [(number,) for number in numbers.values()]
    states = [
        encoder.states(windows[start : start + 64])[:, encoder.first_piece]
        for start in range(0, len(windows), 64)
    ]
    return list(numbers), unit_rows(np.concatenate(states))
