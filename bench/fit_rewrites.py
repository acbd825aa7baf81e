"""Fit the chance that an edit keeps its sentence's meaning and grammar, on model-labelled edits.

    python -m bench.fit_rewrites DATA [--write]

Fit the ranking first, with bench.fit_pivot.
"""

import argparse
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from bench.fitting import joined, matrix, named, regress, save
from bench.linked import LABELS, rows_of
from bench.rewrites import candidates, checksum, web_sentences
from paraext.pivot.rewrite import gpt2
from paraext.pivot.rewrite.rereading import readings


def lessons(data):
    labels, sentences = defaultdict(dict), web_sentences(data, fitted=True)
    for row in chain(*map(rows_of, sorted(LABELS.glob("rewrites-fitted*.csv")))):
        labels[int(row["line"])][row["rewrite"]] = row["label"] == "right"
    of, parts, read, right = candidates(data), [], [], []
    for line, own in labels.items():
        edits, features, _ = of(sentences[line])
        keys = [checksum(edit.sentence.text) for edit in edits]
        if known := [k for k, key in enumerate(keys) if key in own]:
            parts.append({name: values[known] for name, values in features.items()})
            read.append(readings(gpt2.load(None), sentences[line], [edits[k] for k in known]))
            right += [own[keys[k]] for k in known]
    return joined(parts), joined(read), np.array(right, float)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    first, read, right = lessons(arguments.data)
    weights = {
        name: named(features, regress(matrix(features), right, np.ones(len(right)), 0.5))
        for name, features in (("pivot, in a sentence", first), ("pivot, reread", first | read))
    }
    print(f"{len(right)} edits, {right.mean():.2f} of them right: {weights}")
    if arguments.write:
        save(weights)
