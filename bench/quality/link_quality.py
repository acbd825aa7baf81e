"""The quality of sentence links: the paper's Table 1, peers, and unrelated documents.

A system is a function from a group to its links, each ((doc, sentence), (doc, sentence), score).
"""

from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product

import numpy as np

from bench.data import SENTENCE_SETS, print_table, read_groups
from paraext import Pipeline
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.evaluation.events import EventGold
from paraext.evaluation.measures import average_precision, scores_from_counts
from paraext.model.batches import Batch
from paraext.model.documents import Group, make_document, make_group, sentences_of

SETS = [*SENTENCE_SETS, "textberg"]
TEXTBERG = "textberg: French against the machine translation of the German into French."
PAPER = ["random", "cluster+bleu", "cluster+vec", "msa+bleu", "msa+vec"]


@cache
def encoder():
    return load_encoder(DEFAULT_ENCODER)


def encode(documents):
    """Return sentences × dimensions for each document. As in a run, a group is encoded together."""
    texts = [sentences_of(make_document(*named)) for named in documents.items()]
    vectors, _ = encoder().encode(
        Batch.of([sentence for text in texts for sentence in text]), words=False
    )
    return np.split(vectors, np.cumsum([len(text) for text in texts[:-1]]))


@cache
def encoded_groups(data, name):
    """Read a set's groups, with their vectors."""
    encoded = []
    for group, records in read_groups(data / f"sentences/{name}.jsonl").items():
        documents = {r["doc"]: r.get("translation") or r["sentences"] for r in records}
        encoded.append(make_group(group, documents, encode(documents)))
    return encoded


def paraext_system(**options):
    """Make a system of paraext with these options."""
    pipeline = Pipeline(**options)

    def system(group):
        if options.get("similarity", "static") == "static" and "preset" not in options:
            group = replace(group, documents=[replace(d, vectors=None) for d in group.documents])
        for link in pipeline.align(group).links:
            yield (link.a.doc, link.a.sentence), (link.b.doc, link.b.sentence), link.score

    return system


def nearest_neighbours(group):
    """Link each sentence to its nearest in each other document, by cosine."""
    for a, b in combinations(group.documents, 2):
        cosines = a.vectors @ b.vectors.T
        best = (cosines == cosines.max(0)) | (cosines == cosines.max(1, keepdims=True))
        for i, j in np.argwhere(best).tolist():
            yield (a.name, i), (b.name, j), float(cosines[i, j])


def vecalign(group, **options):
    """Run sentweave on each two documents, and link all the sentences of a block.

    An overlap's vector is the sum of its sentences' vectors, weighed by length. Encoding the
    joined text of up to seven sentences would take about 28 times the work of the set itself.
    """
    import sentweave

    for a, b in combinations(group.documents, 2):
        lengths = [[len(text.split()) + 2] for text in a.sentences + b.sentences]
        vectors = np.concatenate([a.vectors, b.vectors]) * np.float32(lengths)
        numbers = list(map(str, range(len(vectors))))
        split = len(a.sentences)
        aligned = sentweave.align(
            numbers[:split], numbers[split:], partial(_overlap_vectors, vectors), **options
        )
        for block in aligned.alignments:
            for i, j in product(block.src_indices, block.tgt_indices):
                yield (a.name, i), (b.name, j), -block.score


def _overlap_vectors(vectors, overlaps):
    """Sum the vectors of each overlap, which is its sentences' numbers, or padding."""
    members = ([int(n) for n in overlap.split() if n.isdigit()] for overlap in overlaps)
    return np.array([vectors[indices or slice(None)].sum(0) for indices in members])


class Evaluation:
    """The scores of a system's links between a set's labelled sentences, and which are right."""

    def __init__(self, data, name, system):
        self.gold = EventGold([data / f"sentences/{name}.jsonl"])
        links = [
            (score, hit)
            for group in encoded_groups(data, name)
            for a, b, score in system(group)
            if (hit := self.gold.is_gold_pair(group.name, a, b)) is not None
        ]
        self.scores, self.hits = np.reshape(links, (-1, 2)).T

    def measures(self, threshold=-np.inf):
        """Measure the links that score at least `threshold`."""
        hits = self.hits[self.scores >= threshold]
        return scores_from_counts(int(hits.sum()), len(hits), self.gold.gold, self.gold.pairs)

    def average_precision(self):
        return average_precision(self.scores, self.hits, self.gold.gold)

    def cell(self):
        """Format precision, recall and F1 for a table."""
        return "{precision:.2f} / {recall:.2f} / {f1:.2f}".format(**self.measures())


def print_table1(data):
    """Print the paper's Table 1 on our sets."""
    systems = [
        paraext_system(**dict(zip(("method", "similarity"), name.split("+"), strict=False)))
        for name in PAPER
    ]
    rows = ([name, *(Evaluation(data, name, system).cell() for system in systems)] for name in SETS)
    print_table(f"Table 1: precision / recall / F-score. {TEXTBERG}", ["set", *PAPER], rows)


def print_peers(data):
    """Print paraext's links beside those of sentweave and of nearest neighbours."""

    def evaluate(system):
        return [Evaluation(data, name, system) for name in SETS]

    def row(label, values):
        return [label, *values, float(np.mean(values[: len(SENTENCE_SETS)]))]

    def f1(results, threshold=-np.inf):
        return [result.measures(threshold)["f1"] for result in results]

    def best_cut(label, results):
        scores = np.concatenate([result.scores for result in results])
        levels = np.quantile(scores, np.arange(100) / 100)
        rows = (row(f"{label}, best shared threshold {t:.2f}", f1(results, t)) for t in levels)
        return max(rows, key=lambda cells: cells[-1])

    defaults = {
        name: evaluate(paraext_system(similarity=name)) for name in ("static", "hybrid", "lexical")
    }
    others = {
        "sentweave": evaluate(vecalign),
        "sentweave, blocks of up to 4": evaluate(partial(vecalign, alignment_max_size=4)),
        "nearest neighbours": evaluate(nearest_neighbours),
    }
    systems = defaults | others
    header = ["system", *SETS, "English mean"]
    rows = [row(label, f1(results)) for label, results in systems.items()]
    rows += [best_cut(label, results) for label, results in others.items()]
    print_table(f"F1 of links. {TEXTBERG}", header, rows)
    rows = ([label, *(result.cell() for result in results)] for label, results in systems.items())
    print_table("Precision / recall / F1 at each system's defaults", header[:-1], rows)
    ranked = {name: evaluate(paraext_system(similarity=name, min_score=0.01)) for name in defaults}
    rows = (
        row(label, [result.average_precision() for result in results])
        for label, results in (ranked | others).items()
    )
    print_table("Average precision, for paraext with min_score 0.01", header, rows)


def mixed_counts(data, system):
    """Count a system's links in squality's true groups, and in mixed ones.

    The mixed groups hold the same summaries as the true ones, dealt out anew.
    """
    true = encoded_groups(data, "squality")
    size = min(len(group.documents) for group in true)

    def unrelated_summary(index, k):
        story = true[(index + k * (len(true) // size)) % len(true)]
        return replace(story.documents[k], name=str(k))

    false = [
        Group(str(n), [unrelated_summary(n, k) for k in range(size)]) for n in range(len(true))
    ]
    return [sum(1 for group in stories for _ in system(group)) for stories in (true, false)]


def print_mixed(data):
    """Print how many links each system finds between different stories."""
    systems = {
        "default": paraext_system(),
        "lexical": paraext_system(similarity="lexical"),
        "msa+vec": paraext_system(preset="paper"),
    }
    rows = []
    for label, system in systems.items():
        counts = mixed_counts(data, system)
        rows.append([label, *counts, f"{counts[1] / counts[0]:.2%}"])
    header = ["system", "true groups", "mixed groups", "share"]
    print_table(
        "Links between squality's summaries of one story, and of different stories", header, rows
    )
