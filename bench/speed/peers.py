"""A script that the whole pipeline is timed beside. It runs the model in float32.

python -m bench.speed.peers CORPUS
"""

import json
import sys
from itertools import combinations
from pathlib import Path

from bench.data import read_groups


def align_by_script(path):
    """Align as a user's script would: sentence-transformers on all cores, then plain Python."""
    from sentence_transformers import SentenceTransformer

    from paraext.benchmark.plain_alignment import progressive

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    for records in read_groups(path).values():
        documents = [record["sentences"] for record in records]
        sentences = [sentence for document in documents for sentence in document]
        vectors = model.encode(sentences, normalize_embeddings=True)
        _, rows = progressive((vectors @ vectors.T - 0.3).tolist(), list(map(len, documents)), 0)
        for row in rows:
            texts = [
                document[index]
                for document, index in zip(documents, row, strict=True)
                if index >= 0
            ]
            sys.stdout.writelines(json.dumps(pair) + "\n" for pair in combinations(texts, 2))


if __name__ == "__main__":
    align_by_script(Path(sys.argv[1]))
