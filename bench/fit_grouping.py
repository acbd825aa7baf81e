"""Fit the weights of grouping, on half of the stories: python -m bench.fit_grouping DATA"""

import sys
from pathlib import Path

import numpy as np

from bench import fitting, piles
from paraext.grouping import similarity
from paraext.grouping.neighbours import cosines, neighbours, weighted
from paraext.grouping.terms import terms_of
from paraext.model.documents import Document

SETS = "squality", "fables", "film_recall"  # The chapters of bible overlap, so no pair is false.
MOST = 500  # Pairs from one pile.


def lessons(pile):
    """Each pair of neighbours twice: as in its pile, and as a pile of two."""
    documents = [Document(record["doc"], record["sentences"]) for record in pile]
    terms = list(map(terms_of, documents))
    near = neighbours(weighted(terms))
    for (a, b), cosine in zip(near.pairs[:MOST], near.cosines, strict=False):
        if documents[a].sentences != documents[b].sentences:
            found = similarity.aligned(documents[a], documents[b])
            (alone,) = cosines(weighted([terms[a], terms[b]]), np.array([0]), np.array([1]))
            for own in cosine, alone:
                yield similarity.features(found, own), pile[a]["story"] == pile[b]["story"]


def main(data):
    chosen = [piles.labelled(data, name) for name in SETS] + piles.lone(data)
    rows, labels = zip(
        *(own for pile in chosen for own in lessons(piles.half(pile, 0))), strict=True
    )
    features = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    weights = fitting.regress(fitting.matrix(features), np.array(labels), np.ones(len(rows)), 0.05)
    fitting.save({"grouping": fitting.named(features, weights)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
