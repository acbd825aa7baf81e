"""Fit the weights of grouping, on half of the stories: python -m bench.fitting.fit_grouping DATA"""

import sys
from pathlib import Path

import numpy as np

from bench import piles
from bench.fitting import common
from paraext.grouping import similarity
from paraext.grouping.neighbours import cosines, find_neighbours, tf_idf
from paraext.grouping.terms import terms_of
from paraext.model.documents import Document

SETS = "squality", "fables", "film_recall"  # The chapters of bible overlap, so no pair is false.
PAIRS_PER_PILE = 500


def training_pairs(pile):
    """Yield the features of neighbours, and whether they tell one story.

    Each pair comes twice: as in its pile, and as a pile of two.
    """
    documents = [Document(record["doc"], record["sentences"]) for record in pile]
    terms = list(map(terms_of, documents))
    near = find_neighbours(tf_idf(terms))
    for (a, b), in_pile in zip(near.pairs[:PAIRS_PER_PILE], near.cosines, strict=False):
        if documents[a].sentences != documents[b].sentences:
            alignment = similarity.summarise_links(documents[a], documents[b])
            (alone,) = cosines(tf_idf([terms[a], terms[b]]), np.array([0]), np.array([1]))
            for cosine in in_pile, alone:
                yield similarity.features(alignment, cosine), pile[a]["story"] == pile[b]["story"]


def main(data):
    chosen = [piles.labelled_pile(data, name) for name in SETS] + piles.lone_piles(data)
    examples = [example for pile in chosen for example in training_pairs(piles.half(pile, 0))]
    rows, labels = zip(*examples, strict=True)
    features = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    weights = common.regress(
        common.feature_matrix(features), np.array(labels), np.ones(len(rows)), 0.05
    )
    common.save_weights({"grouping": common.named_weights(features, weights)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
