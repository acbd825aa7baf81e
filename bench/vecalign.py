"""sentweave as its authors intend it, with each run of sentences encoded, as a whole process.

python -m bench.vecalign CORPUS MODEL OUTPUT
"""

import json
import sys
from pathlib import Path

import sentweave
from sentence_transformers import SentenceTransformer

from bench.data import groups

if __name__ == "__main__":
    model = SentenceTransformer(sys.argv[2], device="cpu")
    with Path(sys.argv[3]).open("w") as file:
        for a, b in groups(Path(sys.argv[1])).values():
            for own in sentweave.align(a["sentences"], b["sentences"], model).alignments:
                if all(sides := (own.src_indices, own.tgt_indices)):
                    x, y = ({"sentences": list(map(int, side))} for side in sides)
                    print(json.dumps({"a": x, "b": y}), file=file)
