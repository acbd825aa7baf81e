"""Run sentweave as its authors intend it, with each span of sentences encoded, as a whole process.

python -m bench.speed.vecalign CORPUS MODEL OUTPUT
"""

import json
import sys
from pathlib import Path

import sentweave
from sentence_transformers import SentenceTransformer

from bench.data import read_groups

if __name__ == "__main__":
    model = SentenceTransformer(sys.argv[2], device="cpu")
    with Path(sys.argv[3]).open("w") as file:
        for a, b in read_groups(Path(sys.argv[1])).values():
            for block in sentweave.align(a["sentences"], b["sentences"], model).alignments:
                sides = block.src_indices, block.tgt_indices
                if all(sides):
                    x, y = ({"sentences": list(map(int, side))} for side in sides)
                    print(json.dumps({"a": x, "b": y}), file=file)
