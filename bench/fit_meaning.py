"""Fit the weights that turn word links and a judge's evidence into the chances of relations.

    python -m bench.fit_meaning DATA [--sources vec static hmm head cross] [--device D] [--write]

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
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from bench import linked
from bench.data import records
from bench.draw_for_fitting import LOWEST_LINK, key_of, link_groups
from bench.fitting import joined, matrix, regress
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments.candidates import candidates
from paraext.fragments.phrase import questions
from paraext.fragments.vetoes import vetoed
from paraext.meaning import relating, verdicts
from paraext.meaning.verdicts import CLASSES, IRRELEVANT, OVERLAP, judge_features, span_features

SOURCES = {name: {"aligner": name, "judge": "links"} for name in ("vec", "static", "hmm")}
SOURCES |= {name: {"judge": name} for name in ("head", "cross")}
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


def judged(panel, found):
    """The features of (pairs, candidates)."""
    features = joined([own.features for _, own in found])
    asked = [question for pairs, own in found for question in questions(pairs, own)]
    return features | (judge_features(panel.judges[-1](asked)) if panel.judges else {})


def labelled_phrases(data, options):
    labels, found, classes = labels_in("phrases"), [], []
    plan = linked.plan_for(aligner=options.get("aligner"))
    for group, pairs, _ in linked.of_groups(plan, linked.stories(data, fitted=True)):
        own = candidates(pairs)
        asked = zip(own.links, questions(pairs, own), strict=True)
        known = [labels.get(key_of(group, pairs[link], question)) for link, question in asked]
        found.append((pairs, own.only(np.flatnonzero([label is not None for label in known]))))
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


def aligned_phrases(data, options):
    plan, found, classes = linked.plan_for("fragments", aligner=options.get("aligner")), [], []
    rng = np.random.default_rng(0)
    for name in "mtref", "edinburgh":
        path = data / f"words/{name}.jsonl"
        pairs = linked.of_pairs(plan, linked.pairs_in(path)[::2])
        for pair, gold in zip(pairs, records(path)[::2], strict=True):
            if pair and (own := candidates([pair])):
                asked = questions([pair], own)
                kept = [k for k in rng.permutation(len(asked)) if not vetoed(*asked[k])]
                found.append(([pair], own.only(np.array(kept[:FROM_A_PAIR], int))))
                classes += [from_word_links(gold, *asked[k]) for k in kept[:FROM_A_PAIR]]
    return found, np.array(classes)


def given_spans(data, options, part):
    """The pairs of data/relations, their spans, and the classes of those."""
    paths = sorted((data / "relations").glob("*.jsonl"))
    pairs = [pair for path in paths for pair in linked.pairs_in(path)[part]]
    spans = [record["spans"] for path in paths for record in records(path)[part]]
    rows = [np.array([s["a"] + s["b"] for s in own], np.int64).reshape(-1, 4) for own in spans]
    pairs = linked.of_pairs(linked.plan_for("relate", aligner=options.get("aligner")), pairs)
    return pairs, rows, np.array([NUMBERS[s["relation"]] for own in spans for s in own])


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


def some_links(data, options):
    """For each group: its links and their scores, the class of each or else -1, and for a fable
    whether each is gold."""
    plan = linked.plan_for(
        "align", relations=True, min_score=LOWEST_LINK, aligner=options.get("aligner")
    )
    labels, gold = labels_in("links"), gold_links(data / "sentences/fables.jsonl")
    fables, found = {group for group, _ in gold}, []
    for group, pairs, scores in linked.of_groups(plan, link_groups(data)):
        classes = np.array(
            [labels.get(key_of(group, own, relating.whole(own)), -1) for own in pairs]
        )
        truth = [(group, frozenset(own.origins)) in gold for own in pairs]
        found.append((pairs, scores, classes, truth if group in fables else None))
    return found


def fit_links(panel, groups):
    """The weights of sentences and of links. A judge reads only the links that are fitted on."""
    parts = []
    for pairs, scores, classes, truth in groups:
        if len(read := np.flatnonzero((classes >= 0) | bool(truth))):
            features = relating.sentence_features(panel, [pairs[k] for k in read])
            parts.append((pairs, scores, classes, truth, read, features))
    classes = np.concatenate([own[read] for _, _, own, _, read, _ in parts])
    features = joined([own[-1] for own in parts])
    sentences = fit(({n: v[classes >= 0] for n, v in features.items()}, classes[classes >= 0], 1))
    rows, answers = [], []
    for pairs, scores, classes, truth, read, features in parts:
        chances = np.zeros((len(pairs), len(CLASSES)))
        chances[read] = verdicts.chances_of(sentences, features)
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


def fit_source(data, name, panel):
    options = SOURCES[name]
    (found, classes), (aligned, implied) = (
        f(data, options) for f in (labelled_phrases, aligned_phrases)
    )
    features = judged(panel, found)
    phrases = fit((features, classes, 1), (judged(panel, aligned), implied, FROM_WORD_LINKS))
    pairs, rows, relations = given_spans(data, options, slice(0, None, 2))
    given = span_features(panel, pairs, rows)
    spans = fit((given, relations, 1), (features, classes, FOR_SPANS))

    sentences, links = fit_links(panel, some_links(data, options))
    models = {"phrases": phrases, "spans": spans, "sentences": sentences, "links": links}
    return {f"{kind}, {name}": own for kind, own in models.items()}


def save(models):
    """With a line for each feature."""
    stored = json.loads(verdicts.PATH.read_text()) if verdicts.PATH.exists() else {}
    text = json.dumps(stored | models).replace("], ", "],\n    ").replace(": {", ": {\n    ")
    verdicts.PATH.write_text(text.replace("}, ", "\n  },\n  ") + "\n")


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
