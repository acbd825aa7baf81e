"""Fit the chance that an edit keeps its sentence's meaning and grammar, on model-labelled edits.

    python -m bench.fitting.fit_rewrites DATA [--write]

Fit the ranking first, with bench.fitting.fit_pivot.
"""

import argparse
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from bench.fitting.common import concatenated, feature_matrix, named_weights, regress, save_weights
from bench.linked import LABELS, read_rows
from bench.quality.rewrites import checksum, default_rewriter, web_sentences
from paraext.pivot.rewrite import gpt2
from paraext.pivot.rewrite.edit_scores import gpt2_features


def training_edits(data):
    """Return the labelled edits' features without GPT-2, those from it, and which are right."""
    labels = defaultdict(dict)
    sentences = web_sentences(data, fitted=True)
    for row in chain(*map(read_rows, sorted(LABELS.glob("rewrites-fitted*.csv")))):
        labels[int(row["line"])][row["rewrite"]] = row["label"] == "right"
    rewriter = default_rewriter(data)
    first_parts, gpt2_parts, is_right = [], [], []
    for line, by_checksum in labels.items():
        sentence = sentences[line]
        edits, features = rewriter.hybrid_edits(sentence, rewriter.parse(sentence), None, 1)
        keys = [checksum(edit.sentence.text) for edit in edits]
        labelled = [k for k, key in enumerate(keys) if key in by_checksum]
        if labelled:
            first_parts.append({name: values[labelled] for name, values in features.items()})
            gpt2_parts.append(
                gpt2_features(gpt2.load(None), sentence, [edits[k] for k in labelled])
            )
            is_right += [by_checksum[keys[k]] for k in labelled]
    return concatenated(first_parts), concatenated(gpt2_parts), np.array(is_right, float)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    first, from_gpt2, is_right = training_edits(arguments.data)
    feature_sets = {"pivot, in a sentence": first, "pivot, reread": first | from_gpt2}
    weights = {
        name: named_weights(
            features, regress(feature_matrix(features), is_right, np.ones(len(is_right)), 0.5)
        )
        for name, features in feature_sets.items()
    }
    print(f"{len(is_right)} edits, {is_right.mean():.2f} of them right: {weights}")
    if arguments.write:
        save_weights(weights)
