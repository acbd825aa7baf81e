"""The meaning check, on the halves of the sets that it was not fitted on."""

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

import paraext
from bench import linked
from bench.data import print_table, read_records
from bench.fitting.fit_meaning import gold_links
from bench.quality.word_quality import fragment_scores

SYSTEMS = {"default": {}, "accurate": {"preset": "accurate"}}


def relation_scores(data, options):
    """Return the accuracy of relations, and the precision and recall of `equivalent`."""
    pairs = [
        pair for path in sorted(data.glob("relations/*.jsonl")) for pair in read_records(path)[1::2]
    ]
    gold = np.array([span["relation"] for pair in pairs for span in pair["spans"]])
    predicted = np.array([answer.relation for answer in paraext.relate(pairs, **options)])
    precision, recall, *_ = precision_recall_fscore_support(gold, predicted, labels=["equivalent"])
    return float((gold == predicted).mean()), float(precision[0]), float(recall[0])


def print_relations(data):
    header = ["system", "accuracy", "equivalent: precision", "recall"]
    rows = ([name, *relation_scores(data, options)] for name, options in SYSTEMS.items())
    print_table("Relations", header, rows)


def claim_scores(data, name, options):
    """Return the shares of paraphrases kept and of changed claims caught, and their mean."""
    pairs = read_records(data / f"claims/{name}.jsonl")[1::2]
    same = np.array([pair["same"] for pair in pairs])
    passed = np.array([answer.relation != "other" for answer in paraext.relate(pairs, **options)])
    kept, caught = float(passed[same].mean()), float(1 - passed[~same].mean())
    return kept, caught, (kept + caught) / 2


def print_claims(data):
    rows = ([name, *claim_scores(data, name, {})] for name in ("one_word", "paws"))
    print_table("Claims", ["set", "kept", "caught", "balanced"], rows)


def fable_scores(data, options):
    """Return the average precision of links by `score` and by `meaning`. A missing link counts."""
    groups = linked.half(data, "fables", fitted=False)
    names = {group.name for group in groups}
    gold = {link for link in gold_links(data / "sentences/fables.jsonl") if link[0] in names}
    pipeline = paraext.Pipeline(relations=True, min_score=0.01, **options)
    links = [link for result in pipeline.align_groups(groups) for link in result.links]
    places = (frozenset((side.doc, side.sentence) for side in (link.a, link.b)) for link in links)
    right = [(link.group, place) in gold for link, place in zip(links, places, strict=True)]
    return [
        average_precision_score(right, [getattr(link, key) for link in links])
        * sum(right)
        / len(gold)
        for key in ("score", "meaning")
    ]


def print_fables(data):
    rows = ([name, *fable_scores(data, options)] for name, options in SYSTEMS.items())
    print_table("Fables: average precision", ["system", "by score", "by meaning"], rows)


def aligned_scores(data, name, options):
    """Score fragments against a set's gold word links, on its held-out half."""
    return fragment_scores(data / f"words/{name}.jsonl", options, slice(1, None, 2))


def print_aligned(data):
    rows = (
        [system, name, *aligned_scores(data, name, options)]
        for system, options in SYSTEMS.items()
        for name in ("mtref", "edinburgh")
    )
    print_table("Fragments against gold word links", ["system", "set", "precision", "yield"], rows)
