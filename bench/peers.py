"""Scripts that the whole pipeline is timed beside.

python -m bench.peers script|models CORPUS
"""

import json
import sys
from itertools import combinations
from pathlib import Path

from bench.data import groups
from paraext.model.batches import Batch


def script(path):
    """What a user would write: sentence-transformers on all cores, then alignment in Python."""
    from sentence_transformers import SentenceTransformer

    from tests.reference.alignment import progressive

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    for records in groups(path).values():
        documents = [record["sentences"] for record in records]
        vectors = model.encode([s for own in documents for s in own], normalize_embeddings=True)
        _, rows = progressive((vectors @ vectors.T - 0.3).tolist(), list(map(len, documents)), 0)
        for row in rows:
            texts = [own[index] for own, index in zip(documents, row, strict=True) if index >= 0]
            sys.stdout.writelines(json.dumps(pair) + "\n" for pair in combinations(texts, 2))


def models(path):
    """paraext's encoder and parser on every sentence, and nothing else."""
    from threadpoolctl import threadpool_limits

    from paraext.base.process import own_process
    from paraext.encoders.choosing import load_encoder
    from paraext.encoders.hub import DEFAULT_ENCODER
    from paraext.model.sentences import Sentence
    from paraext.parsing.spacy_parser import SpacyParser

    encoder, parser = load_encoder(DEFAULT_ENCODER), SpacyParser()
    threadpool_limits(1)
    own_process()
    for records in groups(path).values():
        sentences = [Sentence(text) for record in records for text in record["sentences"]]
        encoder.encode(Batch.of(sentences), words=False)
        parser(sentences)


if __name__ == "__main__":
    {"script": script, "models": models}[sys.argv[1]](Path(sys.argv[2]))
