"""Fit the weights that turn word links and a judge's evidence into the chances of relations.

    python -m bench.fitting.fit_meaning DATA [--sources SOURCE...] [--device D] [--write]

| weights | fitted on |
|---|---|
| phrases | model-labelled candidates, and those of every second pair of mtref and edinburgh |
| spans | every second pair of data/relations, and the labelled candidates |
| sentences | model-labelled links and pairs of mtref-train, some that are the same, and the spans |
| links | the labelled links again, and every second fable |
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
from bench.data import read_records
from bench.fitting.common import concatenated, feature_matrix, regress, save_weights
from bench.fitting.conflict_examples import harmless_edits
from bench.fitting.draw_for_fitting import (
    LINK_SETS,
    LOWEST_LINK,
    PAIR_SET,
    given_pairs,
    groups_for_links,
    label_key,
)
from paraext.conflicts.search import ConflictSearch
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments.candidates import candidates
from paraext.meaning import relating
from paraext.meaning.chances import (
    CLASSES,
    IRRELEVANT,
    OVERLAP,
    chances_of,
    judge_features,
    span_features,
)
from paraext.model.sentences import Sentence
from paraext.words.aligned import AlignedPairs

BY_VECTORS = "builtin", "vec", "static"
SOURCES = {name: {"aligner": name, "judge": "links"} for name in (*BY_VECTORS, "hmm")}
SOURCES |= {f"{name} + head": {"aligner": name, "judge": "head"} for name in BY_VECTORS}
SOURCES["cross"] = {"aligner": "vec", "judge": "cross"}
CLASS_NUMBERS = {name: k for k, name in enumerate(CLASSES)} | {"other": IRRELEVANT}
SWAPPED_CLASSES = np.array([0, 2, 1, 3, 4])
RIDGE = 1.0
# Against a labelled candidate's 1.
FROM_WORD_LINKS, FOR_SPANS = 0.5, 0.15
FROM_FABLES = 3
FROM_A_PAIR = 3


def read_labels(name):
    """Read a labels file, as the number of the class for each row's key."""
    rows = linked.read_rows(linked.LABELS / f"{name}-fitted.csv")
    return {tuple(row.values())[:-1]: CLASS_NUMBERS[row["label"]] for row in rows}


def swapped_feature(name):
    """Name the same feature of the other side: "length, a" gives "length, b"."""
    return name[:-1] + {"a": "b", "b": "a"}[name[-1]] if name[-3:-1] == ", " else name


def fit(*parts):
    """Fit a multinomial regression on parts that are each (features, classes, importance).

    Each pair also counts with its sides swapped. The weights are relative to the last class.
    """
    features, classes, weights = zip(*parts, strict=True)
    sizes = map(len, classes)
    importance = np.concatenate(
        [np.full(size, weight / 2) for size, weight in zip(sizes, weights, strict=True)]
    )
    features, classes = concatenated(features), np.concatenate(classes)
    swapped = {name: features[swapped_feature(name)] for name in features}
    inputs = np.vstack([feature_matrix(features), feature_matrix(swapped)])
    model = LogisticRegression(C=1 / RIDGE, fit_intercept=False, solver="newton-cholesky")
    model.fit(inputs, np.concatenate([classes, SWAPPED_CLASSES[classes]]), np.tile(importance, 2))
    return by_name(features, (model.coef_[:-1] - model.coef_[-1]).T)


def by_name(features, rows):
    """Round the rows of weights and key them by their features' names. The last is the bias."""
    return dict(zip([*features, "bias"], np.round(rows, 3).tolist(), strict=True))


def candidate_features(judges, parts):
    """Join the features of lists of candidates, with the evidence of the last judge."""
    features = concatenated([part.features for part in parts])
    if judges.cascade:
        evidence = np.concatenate([judges.cascade[-1](part.questions) for part in parts])
        features |= judge_features(evidence)
    return features


@cache
def labelled_phrases(data, aligner):
    """Find the candidates of each story that have a label. Returns them, and their classes."""
    labels = read_labels("phrases")
    parts, classes = [], []
    plan = linked.plan_for(aligner=aligner)
    for group, pairs, _ in linked.align_groups(plan, linked.stories(data, fitted=True)):
        of_group = candidates(pairs)
        questions = zip(of_group.questions.links, of_group.questions.listed(), strict=True)
        known = [
            labels.get(label_key(group, pairs[link], question)) for link, question in questions
        ]
        parts.append(of_group.only(np.flatnonzero([label is not None for label in known])))
        classes += [label for label in known if label is not None]
    return parts, np.array(classes)


def class_by_word_links(gold, a, x, b, y):
    """Infer the class of two spans from gold word links.

    It is overlap if a sure link leaves the pair. Otherwise a side says more if over a quarter of
    its content words have no link.
    """
    if any((x[0] <= i < x[1]) != (y[0] <= j < y[1]) for i, j in gold["sure"]):
        return OVERLAP
    links = gold["sure"] + gold["possible"]
    inside = [(i, j) for i, j in links if x[0] <= i < x[1] and y[0] <= j < y[1]]
    says_more = []
    for side, (sentence, span) in enumerate([(a, x), (b, y)]):
        words = {k for k in range(*span) if sentence.content[k]}
        unlinked = words - {link[side] for link in inside}
        says_more.append(4 * len(unlinked) > len(words))
    return says_more[0] + 2 * says_more[1]


@cache
def aligned_phrases(data, aligner):
    """Draw a few candidates from each pair with gold links. Returns them, and their classes."""
    plan = linked.plan_for("fragments", aligner=aligner)
    parts, classes = [], []
    rng = np.random.default_rng(0)
    for name in "mtref", "edinburgh":
        path = data / f"words/{name}.jsonl"
        pairs, indices = linked.align_pairs(plan, linked.read_sentence_pairs(path)[::2])
        of_set = candidates(pairs)
        gold = read_records(path)[::2]
        drawn = defaultdict(list)
        questions = of_set.questions.listed()
        conflicts = ConflictSearch(pairs).in_spans(*of_set.questions[1:]).conflicts
        for k in rng.permutation(len(questions)):
            of_pair = drawn[indices[of_set.questions.links[k]]]
            if len(of_pair) < FROM_A_PAIR and not conflicts[k]:
                of_pair.append(k)
        parts.append(of_set.only(np.array([k for rows in drawn.values() for k in rows])))
        classes += [
            class_by_word_links(gold[i], *questions[k]) for i, rows in drawn.items() for k in rows
        ]
    return parts, np.array(classes)


@cache
def labelled_spans(data, aligner):
    """Read every second pair of data/relations. Returns the pairs, their spans and the classes."""
    paths = sorted((data / "relations").glob("*.jsonl"))
    pairs = [pair for path in paths for pair in linked.read_sentence_pairs(path)[::2]]
    spans = [record["spans"] for path in paths for record in read_records(path)[::2]]
    rows = relating.span_rows([[(span["a"], span["b"]) for span in of_pair] for of_pair in spans])
    pairs, _ = linked.align_pairs(linked.plan_for("relate", aligner=aligner), pairs)
    classes = [CLASS_NUMBERS[span["relation"]] for of_pair in spans for span in of_pair]
    return pairs, rows, np.array(classes)


def gold_links(path):
    """Read a set's gold links, each as its group and a frozenset of two (document, sentence)."""
    members = defaultdict(list)
    for record in read_records(path):
        for index, events in enumerate(record["events"]):
            for event in events or ():
                members[record["group"], event].append((record["doc"], index))
    return {
        (group, frozenset([a, b]))
        for (group, _), origins in members.items()
        for a, b in combinations(origins, 2)
        if a[0] != b[0]
    }


@cache
def labelled_links(data, aligner):
    """Link the groups that have labels.

    Returns, for each group: its links, their scores, the class of each or else -1, and for a fable
    whether each is gold.
    """
    plan = linked.plan_for("align", relations=True, min_score=LOWEST_LINK, aligner=aligner)
    labels = read_labels("links")
    gold = gold_links(data / "sentences/fables.jsonl")
    fables = {group for group, _ in gold}
    groups = []
    labelled = [group for name in LINK_SETS for group in groups_for_links(data, name)]
    for group, pairs, scores in linked.align_groups(plan, labelled):
        questions = zip(pairs, relating.sentence_questions(pairs).listed(), strict=True)
        keys = (label_key(group, pair, question) for pair, question in questions)
        classes = np.array([labels.get(key, -1) for key in keys])
        is_gold = [(group, frozenset(pair.origins)) in gold for pair in pairs]
        groups.append((pairs, scores, classes, is_gold if group in fables else None))
    return groups


@cache
def labelled_pairs(data, aligner):
    """Align the labelled pairs, and some that are known to be the same. Returns classes too."""
    plan = linked.plan_for("relate", aligner=aligner)
    labels = read_labels("links")
    pairs = given_pairs(data, plan)
    questions = zip(pairs, relating.sentence_questions(pairs).listed(), strict=True)
    classes = [labels[label_key(PAIR_SET, pair, question)] for pair, question in questions]
    claims = []
    for path in sorted((data / "claims").glob("*.jsonl")):
        with_records = zip(linked.read_sentence_pairs(path), read_records(path), strict=True)
        claims += [pair for pair, record in list(with_records)[::4] if record["same"]]
    claims += [(Sentence(pair.a), Sentence(pair.b)) for pair in harmless_edits(data)]
    classes += [CLASS_NUMBERS["equivalent"]] * len(claims)
    return AlignedPairs([*pairs, *linked.align_pairs(plan, claims)[0]]), np.array(classes)


def sentence_features(judges, pairs):
    negated_opposites = ConflictSearch(pairs).in_sentences.negated_opposites
    return relating.sentence_features(judges, pairs, negated_opposites)


def as_sentences(features, spans):
    """Give the features of spans those that whole sentences have too."""
    features = features | {"negated opposite": np.zeros(len(spans))}
    return relating.with_shortness(features, (spans[:, 1::2] - spans[:, ::2]).max(1))


def fit_links(judges, groups, *other_parts):
    """Fit the weights of sentences, on `other_parts` too, and of links.

    A judge reads only the links that are fitted on.
    """
    parts, classes_read, features_read = [], [], []
    for pairs, scores, classes, is_gold in groups:
        indices = np.arange(len(classes)) if is_gold else np.flatnonzero(classes >= 0)
        if len(indices):
            features = sentence_features(judges, AlignedPairs([pairs[k] for k in indices]))
            parts.append((pairs, scores, classes, is_gold, indices, features))
            classes_read.append(classes[indices])
            features_read.append(features)
    classes = np.concatenate(classes_read)
    features = {name: values[classes >= 0] for name, values in concatenated(features_read).items()}
    sentences = fit((features, classes[classes >= 0], 1), *other_parts)
    rows, answers = [], []
    for pairs, scores, classes, is_gold, indices, features in parts:
        chances = np.zeros((len(pairs), len(CLASSES)))
        chances[indices] = chances_of(sentences, features)
        features = relating.link_features(pairs, chances, scores)
        # The fables' gold takes containment more loosely, so it has a bias of its own.
        inputs = np.pad(feature_matrix(features), [(0, 0), (0, 1)])
        rows.append(inputs[classes >= 0])
        answers.append(classes[classes >= 0] < OVERLAP)
        if is_gold:
            rows.append(inputs + np.eye(inputs.shape[1])[-1])
            answers.append(is_gold)
    importance = 1 + (FROM_FABLES - 1) * np.concatenate(rows)[:, -1]
    weights = regress(np.concatenate(rows), np.concatenate(answers), importance, ridge=RIDGE)
    return sentences, by_name(features, weights[:-1, None])


def fit_source(data, name, judges):
    """Fit the four sets of weights of one aligner and judge."""
    aligner = SOURCES[name]["aligner"]
    labelled, classes = labelled_phrases(data, aligner)
    aligned, implied = aligned_phrases(data, aligner)
    features = candidate_features(judges, labelled)
    phrases = fit(
        (features, classes, 1), (candidate_features(judges, aligned), implied, FROM_WORD_LINKS)
    )
    pairs, rows, relations = labelled_spans(data, aligner)
    of_spans = span_features(judges, pairs, *rows)
    spans = fit((of_spans, relations, 1), (features, classes, FOR_SPANS))

    pairs, pair_classes = labelled_pairs(data, aligner)
    phrase_spans = np.concatenate([part.questions.spans for part in labelled])
    of_phrases = {feature: features[feature] for feature in of_spans}
    sentences, links = fit_links(
        judges,
        labelled_links(data, aligner),
        (sentence_features(judges, pairs), pair_classes, 1),
        (as_sentences(of_spans, rows[1]), relations, 1),
        (as_sentences(of_phrases, phrase_spans), classes, FOR_SPANS),
    )
    models = {"phrases": phrases, "spans": spans, "sentences": sentences, "links": links}
    return {f"{kind}, {name}": weights for kind, weights in models.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    parser.add_argument("--device")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for source in arguments.sources:
        settings = Settings(device=arguments.device, **SOURCES[source])
        fitted = fit_source(arguments.data, source, make_plan(settings, "relate").meaning.loaded)
        if arguments.write:
            save_weights(fitted)
        else:
            print(json.dumps(fitted))
