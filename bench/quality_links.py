"""The quality of sentence links: the paper's Table 1, peers, and unrelated documents.

A system is a function from a group to its links, each ((doc, sentence), (doc, sentence), score).
"""

from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product

import numpy as np

from bench.data import SENTENCE_SETS, groups, table
from paraext import Pipeline
from paraext.encoders.choosing import load_encoder
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.evaluation.events import EventGold
from paraext.evaluation.measures import average_precision, from_counts
from paraext.model.batches import Batch
from paraext.model.documents import Group, make_document, make_group, sentences_of

SETS = [*SENTENCE_SETS, "textberg"]
TEXTBERG = "textberg: French against the machine translation of the German into French."
PAPER = ["random", "cluster+bleu", "cluster+vec", "msa+bleu", "msa+vec"]


@cache
def encoder():
    return load_encoder(DEFAULT_ENCODER)


def encode(documents):
    """An array of vectors for each document. As in a run, a group is encoded together."""
    texts = [sentences_of(make_document(*named)) for named in documents.items()]
    vectors, _ = encoder().encode(Batch.of([own for text in texts for own in text]), words=False)
    return np.split(vectors, np.cumsum([len(text) for text in texts[:-1]]))


@cache
def corpus(data, name):
    """A set's groups, with their vectors."""
    found = []
    for group, records in groups(data / f"sentences/{name}.jsonl").items():
        documents = {r["doc"]: r.get("translation") or r["sentences"] for r in records}
        found.append(make_group(group, documents, encode(documents)))
    return found


def ours(**options):
    pipeline = Pipeline(**options)

    def system(group):
        if options.get("similarity", "static") == "static" and "preset" not in options:
            group = replace(group, documents=[replace(d, vectors=None) for d in group.documents])
        for link in pipeline.align(group).links:
            yield (link.a.doc, link.a.sentence), (link.b.doc, link.b.sentence), link.score

    return system


def nearest(group):
    """Each sentence with its nearest in each other document, by cosine."""
    for a, b in combinations(group.documents, 2):
        cosines = a.vectors @ b.vectors.T
        best = (cosines == cosines.max(0)) | (cosines == cosines.max(1, keepdims=True))
        for i, j in np.argwhere(best).tolist():
            yield (a.name, i), (b.name, j), float(cosines[i, j])


def vecalign(group, **options):
    """sentweave on each two documents, with all sentences of a block linked.

    An overlap's vector is the sum of its sentences' vectors, weighed by length. Encoding the
    joined text of up to seven sentences would take about 28 times the work of the set itself.
    """
    import sentweave

    for a, b in combinations(group.documents, 2):
        lengths = [[len(text.split()) + 2] for text in a.sentences + b.sentences]
        vectors = np.concatenate([a.vectors, b.vectors]) * np.float32(lengths)
        numbers, split = list(map(str, range(len(vectors)))), len(a.sentences)
        found = sentweave.align(
            numbers[:split], numbers[split:], partial(_summed, vectors), **options
        )
        for block in found.alignments:
            for i, j in product(block.src_indices, block.tgt_indices):
                yield (a.name, i), (b.name, j), -block.score


def _summed(vectors, overlaps):
    """An overlap is its sentences' numbers, or padding."""
    members = ([int(n) for n in overlap.split() if n.isdigit()] for overlap in overlaps)
    return np.array([vectors[own or slice(None)].sum(0) for own in members])


class Judged:
    """A system's links between the labelled sentences of a set."""

    def __init__(self, data, name, system):
        self.gold = EventGold([data / f"sentences/{name}.jsonl"])
        links = [
            (score, hit)
            for group in corpus(data, name)
            for a, b, score in system(group)
            if (hit := self.gold.judge(group.name, a, b)) is not None
        ]
        self.scores, self.hits = np.reshape(links, (-1, 2)).T

    def measures(self, threshold=-np.inf):
        hits = self.hits[self.scores >= threshold]
        return from_counts(int(hits.sum()), len(hits), self.gold.gold, self.gold.pairs)

    def average_precision(self):
        return average_precision(self.scores, self.hits, self.gold.gold)

    def cell(self):
        return "{precision:.2f} / {recall:.2f} / {f1:.2f}".format(**self.measures())


def table1(data):
    systems = [
        ours(**dict(zip(("method", "similarity"), name.split("+"), strict=False))) for name in PAPER
    ]
    rows = ([name, *(Judged(data, name, s).cell() for s in systems)] for name in SETS)
    table(f"Table 1: precision / recall / F-score. {TEXTBERG}", ["set", *PAPER], rows)


def peers(data):
    def judged(system):
        return [Judged(data, name, system) for name in SETS]

    def row(label, values):
        return [label, *values, float(np.mean(values[: len(SENTENCE_SETS)]))]

    def f1(runs, threshold=-np.inf):
        return [run.measures(threshold)["f1"] for run in runs]

    def best_cut(label, runs):
        levels = np.quantile(np.concatenate([run.scores for run in runs]), np.arange(100) / 100)
        rows = (row(f"{label}, best shared threshold {t:.2f}", f1(runs, t)) for t in levels)
        return max(rows, key=lambda cells: cells[-1])

    defaults = {name: judged(ours(similarity=name)) for name in ("static", "hybrid", "lexical")}
    others = {
        "sentweave": judged(vecalign),
        "sentweave, blocks of up to 4": judged(partial(vecalign, alignment_max_size=4)),
        "nearest neighbours": judged(nearest),
    }
    header = ["system", *SETS, "English mean"]
    rows = [row(label, f1(runs)) for label, runs in (defaults | others).items()]
    table(f"F1 of links. {TEXTBERG}", header, rows + [best_cut(*o) for o in others.items()])
    rows = ([label, *(run.cell() for run in runs)] for label, runs in (defaults | others).items())
    table("Precision / recall / F1 at each system's defaults", header[:-1], rows)
    ranked = {name: judged(ours(similarity=name, min_score=0.01)) for name in defaults}
    rows = (
        row(label, [run.average_precision() for run in runs])
        for label, runs in (ranked | others).items()
    )
    table("Average precision, for paraext with min_score 0.01", header, rows)


def mixed_counts(data, system):
    """The mixed groups hold the same summaries as the true ones, dealt out anew."""
    true = corpus(data, "squality")
    size = min(len(group.documents) for group in true)

    def stranger(index, k):
        story = true[(index + k * (len(true) // size)) % len(true)]
        return replace(story.documents[k], name=str(k))

    false = [Group(str(n), [stranger(n, k) for k in range(size)]) for n in range(len(true))]
    return [sum(1 for group in own for _ in system(group)) for own in (true, false)]


def mixed(data):
    systems = {
        "default": ours(),
        "lexical": ours(similarity="lexical"),
        "msa+vec": ours(preset="paper"),
    }
    rows = []
    for label, system in systems.items():
        counts = mixed_counts(data, system)
        rows.append([label, *counts, f"{counts[1] / counts[0]:.2%}"])
    header = ["system", "true groups", "mixed groups", "share"]
    table("Links between squality's summaries of one story, and of different stories", header, rows)
