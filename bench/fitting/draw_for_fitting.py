"""Blind sheets of candidates and links, whose labels bench/fitting/fit_meaning.py fits on.

    python -m bench.fitting.draw_for_fitting DATA phrases > sheet.txt    # or kept, or links
    python -m bench.quality.labelling enter labels/phrases-fitted.csv answers.txt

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
from paraext.meaning.relating import sentence_questions

PLACE = "doc", "sentence", "start", "end"
HEADER = ["group", *(f"{key}_{side}" for side in "ab" for key in PLACE), "label"]
LOWEST_LINK = 0.05


def label_key(group, pair, question):
    """Return a question's row in a labels file, without its label."""
    a, b = pair.origins
    row = [group, *a, *pair.a.offsets(*question.x), *b, *pair.b.offsets(*question.y)]
    return tuple(map(str, row))


def groups_for_links(data):
    """Read the groups whose links are labelled and fitted on."""
    fables = linked.half(data, "fables", fitted=True)
    bible = linked.half(data, "bible", fitted=True)[:1]
    return [*linked.stories(data, fitted=True), *fables, *bible]


def candidate_pool(data):
    """Yield each candidate's key, question and weight, which favours those that might be kept."""
    stories = linked.stories(data, fitted=True)
    for group, pairs, _ in linked.align_groups(linked.plan_for(), stories):
        of_group = candidates(pairs)
        likely = np.exp(-0.7 * of_group.features["leakage"])
        likely *= np.maximum(of_group.features["likeness of the spans"], 0) ** 3
        links = of_group.questions.links
        weights = likely / np.bincount(links)[links] ** 0.6
        for link, question, weight in zip(links, of_group.questions.listed(), weights, strict=True):
            if not vetoed(*question):
                yield label_key(group, pairs[link], question), question, weight


def fragment_pool(data):
    """Yield what the weights so far keep, or nearly keep, since their errors matter most."""
    judges = make_plan(Settings(), "relate").meaning.loaded
    stories = linked.stories(data, fitted=True)
    for group, pairs, _ in linked.align_groups(linked.plan_for(), stories):
        for pair, matches in zip(pairs, phrase(pairs, judges, 0.35), strict=True):
            for question in (Question(pair.a, match.a, pair.b, match.b) for match in matches):
                yield label_key(group, pair, question), question, 1


def link_pool(data):
    """Yield each link's key, question and weight, which favours the higher scores."""
    plan = linked.plan_for("align", relations=True, min_score=LOWEST_LINK)
    for group, pairs, scores in linked.align_groups(plan, groups_for_links(data)):
        for pair, question, score in zip(
            pairs, sentence_questions(pairs).listed(), scores, strict=True
        ):
            yield label_key(group, pair, question), question, score**0.7


def draw(path, pool, size):
    """Print a sheet of new questions from a pool, drawn by weight, and add their rows to `path`."""
    earlier = [list(row.values()) for row in linked.read_rows(path)] if path.exists() else []
    known = {tuple(row[:-1]) for row in earlier}
    keys, questions, weights = zip(*(entry for entry in pool if entry[0] not in known), strict=True)
    chances = np.array(weights, float) / np.sum(weights, dtype=float)
    drawn = np.random.default_rng(0).choice(len(keys), size, replace=False, p=chances)
    for number, k in enumerate(drawn, len(earlier)):
        print(number)
        for sentence, span in questions[k][:2], questions[k][2:]:
            start, end = sentence.offsets(*span)
            text = sentence.text
            print(" ", *f"{text[:start]}[[{text[start:end]}]]{text[end:]}".split())
    linked.write_rows(path, HEADER, [*earlier, *([*keys[k], ""] for k in drawn)])


if __name__ == "__main__":
    pools = {"phrases": candidate_pool, "kept": fragment_pool, "links": link_pool}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=list(pools))
    parser.add_argument("--size", type=int, default=1000)
    arguments = parser.parse_args()
    name = "links" if arguments.kind == "links" else "phrases"
    pool = pools[arguments.kind](arguments.data)
    draw(linked.LABELS / f"{name}-fitted.csv", pool, arguments.size)
