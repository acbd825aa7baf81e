"""Blind sheets of candidates and links, whose labels bench/fit_meaning.py fits on.

    python -m bench.draw_for_fitting DATA phrases > sheet.txt    # or kept, or links
    python -m bench.labelling enter labels/phrases-fitted.csv answers.txt

The labels are equivalent, narrower (the first says more), broader, overlap and irrelevant. A new
sheet adds rows to the labels file, which has places and no text.
"""

import argparse
from pathlib import Path

import numpy as np

from bench import linked
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments.candidates import candidates
from paraext.fragments.phrase import phrase
from paraext.fragments.vetoes import vetoed
from paraext.meaning import Question
from paraext.meaning.relating import whole

PLACE = "doc", "sentence", "start", "end"
HEADER = ["group", *(f"{key}_{side}" for side in "ab" for key in PLACE), "label"]
LOWEST_LINK = 0.05


def key_of(group, pair, question):
    """A row of a labels file, without its label."""
    (a, b), (_, x, _, y) = pair.origins, question
    return tuple(map(str, [group, *a, *pair.a.offsets(*x), *b, *pair.b.offsets(*y)]))


def link_groups(data):
    some = linked.half(data, "fables", fitted=True), linked.half(data, "bible", fitted=True)[:1]
    return [*linked.stories(data, fitted=True), *some[0], *some[1]]


def phrases(data):
    """Each with a weight, which favours those that might be kept."""
    for group, pairs, _ in linked.of_groups(linked.plan_for(), linked.stories(data, fitted=True)):
        found = candidates(pairs)
        likely = np.exp(-0.7 * found.features["leakage"])
        likely *= np.maximum(found.features["likeness of the spans"], 0) ** 3
        links = found.questions.links
        weights = likely / np.bincount(links)[links] ** 0.6
        for link, question, weight in zip(links, found.questions.listed(), weights, strict=True):
            if not vetoed(*question):
                yield key_of(group, pairs[link], question), question, weight


def kept(data):
    """What the weights so far keep, or nearly keep, since their errors matter most."""
    judges = make_plan(Settings(), "relate").judging.loaded
    for group, pairs, _ in linked.of_groups(linked.plan_for(), linked.stories(data, fitted=True)):
        for pair, matches in zip(pairs, phrase(pairs, judges, 0.35), strict=True):
            for question in (Question(pair.a, own.a, pair.b, own.b) for own in matches):
                yield key_of(group, pair, question), question, 1


def links(data):
    plan = linked.plan_for("align", relations=True, min_score=LOWEST_LINK)
    for group, pairs, scores in linked.of_groups(plan, link_groups(data)):
        for pair, question, score in zip(pairs, whole(pairs).listed(), scores, strict=True):
            yield key_of(group, pair, question), question, score**0.7


def draw(path, found, size):
    earlier = [list(row.values()) for row in linked.rows_of(path)] if path.exists() else []
    known = {tuple(row[:-1]) for row in earlier}
    keys, asked, weights = zip(*(own for own in found if own[0] not in known), strict=True)
    chances = np.array(weights, float) / np.sum(weights, dtype=float)
    drawn = np.random.default_rng(0).choice(len(keys), size, replace=False, p=chances)
    for number, k in enumerate(drawn, len(earlier)):
        print(number)
        for sentence, span in asked[k][:2], asked[k][2:]:
            (start, end), text = sentence.offsets(*span), sentence.text
            print(" ", *f"{text[:start]}[[{text[start:end]}]]{text[end:]}".split())
    linked.write_rows(path, HEADER, [*earlier, *([*keys[k], ""] for k in drawn)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=["phrases", "kept", "links"])
    parser.add_argument("--size", type=int, default=1000)
    given = parser.parse_args()
    source = {own.__name__: own for own in (phrases, kept, links)}[given.kind]
    name = "links" if source is links else "phrases"
    draw(linked.LABELS / f"{name}-fitted.csv", source(given.data), given.size)
