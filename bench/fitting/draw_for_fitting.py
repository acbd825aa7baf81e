"""Blind sheets of candidates and links, whose labels bench/fitting/fit_meaning.py fits on.

    python -m bench.fitting.draw_for_fitting DATA phrases > sheet.txt    # or kept, pairs, or a set
    python -m bench.quality.labelling enter labels/phrases-fitted.csv answers.txt

The labels are equivalent, narrower (the first says more), broader, overlap and irrelevant. A new
sheet adds rows to the labels file, which has places and no text.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from bench import linked
from paraext.conflicts.search import ConflictSearch
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.fragments.candidates import candidates
from paraext.fragments.phrase import phrase
from paraext.meaning import Question
from paraext.meaning.relating import sentence_questions

PLACE = "doc", "sentence", "start", "end"
HEADER = ["group", *(f"{key}_{side}" for side in "ab" for key in PLACE), "label"]
LOWEST_LINK = 0.05
LINK_SETS, CHAPTERS = ("squality", "fables", "bible", "outlets"), 6
PAIR_SET, PAIRS = "mtref-train", 400


def label_key(group, pair, question):
    """Return a question's row in a labels file, without its label."""
    a, b = pair.origins
    row = [group, *a, *pair.a.offsets(*question.x), *b, *pair.b.offsets(*question.y)]
    return tuple(map(str, row))


def groups_for_links(data, name):
    """Read the groups of one of LINK_SETS whose links are labelled and fitted on."""
    if name == "squality":
        return linked.stories(data, fitted=True)
    groups = linked.half(data, name, fitted=True)
    return groups[:CHAPTERS] if name == "bible" else groups


def given_pairs(data, plan):
    """Align the pairs that are labelled as `relate` meets them, without a link's score."""
    pairs = linked.read_sentence_pairs(data / f"words/{PAIR_SET}.jsonl")[:PAIRS]
    return linked.align_pairs(plan, pairs)[0]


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
            yield label_key(group, pairs[link], question), question, weight


def fragment_pool(data):
    """Yield what the weights so far keep, or nearly keep, since their errors matter most."""
    judges = make_plan(Settings(), "relate").meaning.loaded
    stories = linked.stories(data, fitted=True)
    for group, pairs, _ in linked.align_groups(linked.plan_for(), stories):
        for pair, matches in zip(pairs, phrase(ConflictSearch(pairs), judges, 0.35), strict=True):
            for question in (Question(pair.a, match.a, pair.b, match.b) for match in matches):
                yield label_key(group, pair, question), question, 1


def link_pool(name, data):
    """Yield each link's key, question and weight, which favours high scores and like lengths."""
    plan = linked.plan_for("align", relations=True, min_score=LOWEST_LINK)
    for group, pairs, scores in linked.align_groups(plan, groups_for_links(data, name)):
        questions = sentence_questions(pairs).listed()
        weights = (scores * pairs.table.lengths.min(1) / pairs.table.lengths.max(1)) ** 2
        for pair, question, weight in zip(pairs, questions, weights, strict=True):
            yield label_key(group, pair, question), question, weight


def pair_pool(data):
    """Yield each given pair's key and question, all with one weight."""
    pairs = given_pairs(data, linked.plan_for("relate"))
    for pair, question in zip(pairs, sentence_questions(pairs).listed(), strict=True):
        yield label_key(PAIR_SET, pair, question), question, 1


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
    pools = {"phrases": candidate_pool, "kept": fragment_pool, "pairs": pair_pool}
    pools |= {name: partial(link_pool, name) for name in LINK_SETS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=list(pools))
    parser.add_argument("--size", type=int, default=1000)
    arguments = parser.parse_args()
    name = "phrases" if arguments.kind in ("phrases", "kept") else "links"
    pool = pools[arguments.kind](arguments.data)
    draw(linked.LABELS / f"{name}-fitted.csv", pool, arguments.size)
