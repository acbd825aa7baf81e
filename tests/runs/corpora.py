"""Corpora of random words."""

import random

LEXICAL = "--similarity", "lexical"


def retellings(seed, documents=3, length=30):
    rng = random.Random(seed)
    plot = [[f"w{rng.randrange(3000)}" for _ in range(9)] for _ in range(length)]
    return [[" ".join(rng.sample(event, 7)) for event in plot] for _ in range(documents)]


def corpus_records(groups, **shape):
    return [
        {"group": group, "doc": doc, "sentences": sentences}
        for group in range(groups)
        for doc, sentences in enumerate(retellings(group, **shape))
    ]
