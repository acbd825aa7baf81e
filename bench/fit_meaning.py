"""Fit the weights that turn word links and a judge's evidence into the chances of relations.

    python -m bench.fit_meaning DATA [--sources SOURCE...] [--device D] [--write]

| weights | fitted on |
|---|---|
| phrases | model-labelled candidates, and those of every second pair of mtref and edinburgh |
| spans | every second pair of data/relations, and the labelled candidates |
| sentences | model-labelled links |
| links | those again, and every second fable |
"""

import argparse
import json
from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from bench import linked
from bench.data import records
from bench.draw_for_fitting import LOWEST_LINK, key_of, link_groups
from bench.fitting import joined, matrix, regress, save
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments.candidates import candidates
from paraext.fragments.vetoes import vetoed
from paraext.meaning import relating
from paraext.meaning.chances import (
    CLASSES,
    IRRELEVANT,
    OVERLAP,
    chances_of,
    judge_features,
    span_features,
)
from paraext.words.aligned import AlignedPairs

BY_VECTORS = "builtin", "vec", "static"
SOURCES = {name: {"aligner": name, "judge": "links"} for name in (*BY_VECTORS, "hmm")}
SOURCES |= {f"{name} + head": {"aligner": name, "judge": "head"} for name in BY_VECTORS}
SOURCES["cross"] = {"aligner": "vec", "judge": "cross"}
NUMBERS = {name: k for k, name in enumerate(CLASSES)} | {"other": IRRELEVANT}
TURNED = np.array([0, 2, 1, 3, 4])
RIDGE = 1.0
# Against a labelled candidate's 1.
FROM_WORD_LINKS, FOR_SPANS = 0.5, 0.15
FROM_FABLES = 3
FROM_A_PAIR = 3


def labels_in(name):
    rows = linked.rows_of(linked.LABELS / f"{name}-fitted.csv")
    return {tuple(row.values())[:-1]: NUMBERS[row["label"]] for row in rows}


def turned(name):
    return name[:-1] + {"a": "b", "b": "a"}[name[-1]] if name[-3:-1] == ", " else name


def fit(*parts):
    """From (features, classes, importance). Each pair also counts with its sides changed."""
    features = joined([own for own, _, _ in parts])
    classes = np.concatenate([own for _, own, _ in parts])
    importance = np.concatenate([np.full(len(own), weight / 2) for _, own, weight in parts])
    inputs = np.vstack([matrix(features), matrix({n: features[turned(n)] for n in features})])
    model = LogisticRegression(C=1 / RIDGE, fit_intercept=False, solver="newton-cholesky")
    model.fit(inputs, np.concatenate([classes, TURNED[classes]]), np.tile(importance, 2))
    return by_name(features, (model.coef_[:-1] - model.coef_[-1]).T)


def by_name(features, rows):
    return dict(zip([*features, "bias"], np.round(rows, 3).tolist(), strict=True))


def judged(judges, found):
    """Join the features of lists of candidates, with the evidence of the last judge."""
    features = joined([part.features for part in found])
    if judges.judges:
        evidence = np.concatenate([judges.judges[-1](part.questions) for part in found])
        features |= judge_features(evidence)
    return features


@cache
def labelled_phrases(data, aligner):
    """Find the candidates of each story that have a label. Returns them, and their classes."""
    labels, found, classes = labels_in("phrases"), [], []
    plan = linked.plan_for(aligner=aligner)
    for group, pairs, _ in linked.of_groups(plan, linked.stories(data, fitted=True)):
        of_group = candidates(pairs)
        asked = zip(of_group.questions.links, of_group.questions.listed(), strict=True)
        known = [labels.get(key_of(group, pairs[link], question)) for link, question in asked]
        found.append(of_group.only(np.flatnonzero([label is not None for label in known])))
        classes += [label for label in known if label is not None]
    return found, np.array(classes)


def from_word_links(gold, a, x, b, y):
    """Overlap if a sure link leaves the pair, and else by which side has words without a link."""
    if any((x[0] <= i < x[1]) != (y[0] <= j < y[1]) for i, j in gold["sure"]):
        return OVERLAP
    links = gold["sure"] + gold["possible"]
    inside = [(i, j) for i, j in links if x[0] <= i < x[1] and y[0] <= j < y[1]]
    more = [
        4 * len(words - {link[side] for link in inside}) > len(words)
        for side, (own, span) in enumerate([(a, x), (b, y)])
        for words in [{k for k in range(*span) if own.content[k]}]
    ]
    return more[0] + 2 * more[1]


@cache
def aligned_phrases(data, aligner):
    """Draw a few candidates from each pair with gold links. Returns them, and their classes."""
    plan, found, classes = linked.plan_for("fragments", aligner=aligner), [], []
    rng = np.random.default_rng(0)
    for name in "mtref", "edinburgh":
        path = data / f"words/{name}.jsonl"
        pairs, indices = linked.of_pairs(plan, linked.pairs_in(path)[::2])
        of_set, gold, drawn = candidates(pairs), records(path)[::2], defaultdict(list)
        asked = of_set.questions.listed()
        for k in rng.permutation(len(asked)):
            of_pair = drawn[indices[of_set.questions.links[k]]]
            if len(of_pair) < FROM_A_PAIR and not vetoed(*asked[k]):
                of_pair.append(k)
        found.append(of_set.only(np.array([k for rows in drawn.values() for k in rows])))
        classes += [from_word_links(gold[i], *asked[k]) for i, rows in drawn.items() for k in rows]
    return found, np.array(classes)


@cache
def given_spans(data, aligner):
    """Read every second pair of data/relations. Returns the pairs, their spans and the classes."""
    paths = sorted((data / "relations").glob("*.jsonl"))
    pairs = [pair for path in paths for pair in linked.pairs_in(path)[::2]]
    spans = [record["spans"] for path in paths for record in records(path)[::2]]
    rows = relating.span_rows([[(s["a"], s["b"]) for s in of_pair] for of_pair in spans])
    pairs, _ = linked.of_pairs(linked.plan_for("relate", aligner=aligner), pairs)
    return pairs, rows, np.array([NUMBERS[s["relation"]] for of_pair in spans for s in of_pair])


def gold_links(path):
    members = defaultdict(list)
    for own in records(path):
        for index, events in enumerate(own["events"]):
            for event in events or ():
                members[own["group"], event].append((own["doc"], index))
    return {
        (key[0], frozenset(two))
        for key, own in members.items()
        for two in combinations(own, 2)
        if two[0][0] != two[1][0]
    }


@cache
def some_links(data, aligner):
    """For each group: its links and their scores, the class of each or else -1, and for a fable
    whether each is gold."""
    plan = linked.plan_for("align", relations=True, min_score=LOWEST_LINK, aligner=aligner)
    labels, gold = labels_in("links"), gold_links(data / "sentences/fables.jsonl")
    fables, found = {group for group, _ in gold}, []
    for group, pairs, scores in linked.of_groups(plan, link_groups(data)):
        asked = zip(pairs, relating.whole(pairs).listed(), strict=True)
        classes = np.array([labels.get(key_of(group, *both), -1) for both in asked])
        truth = [(group, frozenset(own.origins)) in gold for own in pairs]
        found.append((pairs, scores, classes, truth if group in fables else None))
    return found


def fit_links(judges, groups):
    """The weights of sentences and of links. A judge reads only the links that are fitted on."""
    parts = []
    for pairs, scores, classes, truth in groups:
        if len(read := np.flatnonzero((classes >= 0) | bool(truth))):
            features = relating.sentence_features(judges, AlignedPairs([pairs[k] for k in read]))
            parts.append((pairs, scores, classes, truth, read, features))
    classes = np.concatenate([own[read] for _, _, own, _, read, _ in parts])
    features = joined([own[-1] for own in parts])
    sentences = fit(({n: v[classes >= 0] for n, v in features.items()}, classes[classes >= 0], 1))
    rows, answers = [], []
    for pairs, scores, classes, truth, read, features in parts:
        chances = np.zeros((len(pairs), len(CLASSES)))
        chances[read] = chances_of(sentences, features)
        features = relating.link_features(pairs, chances, scores)
        # The fables' gold leaves out overlap, so it has a bias of its own.
        inputs = np.pad(matrix(features), [(0, 0), (0, 1)])
        rows.append(inputs[classes >= 0])
        answers.append(classes[classes >= 0] != IRRELEVANT)
        if truth:
            rows.append(inputs + np.eye(inputs.shape[1])[-1])
            answers.append(truth)
    importance = 1 + (FROM_FABLES - 1) * np.concatenate(rows)[:, -1]
    weights = regress(np.concatenate(rows), np.concatenate(answers), importance, ridge=RIDGE)
    return sentences, by_name(features, weights[:-1, None])


def fit_source(data, name, judges):
    aligner = SOURCES[name]["aligner"]
    found, classes = labelled_phrases(data, aligner)
    aligned, implied = aligned_phrases(data, aligner)
    features = judged(judges, found)
    phrases = fit((features, classes, 1), (judged(judges, aligned), implied, FROM_WORD_LINKS))
    pairs, rows, relations = given_spans(data, aligner)
    given = span_features(judges, pairs, *rows)
    spans = fit((given, relations, 1), (features, classes, FOR_SPANS))

    sentences, links = fit_links(judges, some_links(data, aligner))
    models = {"phrases": phrases, "spans": spans, "sentences": sentences, "links": links}
    return {f"{kind}, {name}": own for kind, own in models.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    parser.add_argument("--device")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for source in arguments.sources:
        settings = Settings(device=arguments.device, **SOURCES[source])
        fitted = fit_source(arguments.data, source, make_plan(settings, "relate").judging.loaded)
        if arguments.write:
            save(fitted)
        else:
            print(json.dumps(fitted))
