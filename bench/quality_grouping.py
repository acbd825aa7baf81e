"""The figures of docs/grouping.md: python -m bench.quality_grouping DATA"""

import random
import sys
from collections import Counter
from itertools import chain
from math import comb
from pathlib import Path

import paraext
from bench import piles
from bench.data import groups, table

SETS = "squality", "bible", "fables", "film_recall"


def grouped(pile):
    found = paraext.group({record["doc"]: record["sentences"] for record in pile})
    names = {document.name: own.name for own in found for document in own.documents}
    return [names[record["doc"]] for record in pile]


def scores(found, gold):
    """Precision, recall and F1 of the pairs of documents that are in one group."""
    right, ours, theirs = map(pairs, (zip(found, gold, strict=True), found, gold))
    return right / max(ours, 1), right / max(theirs, 1), 2 * right / max(ours + theirs, 1)


def pairs(labels):
    return sum(comb(size, 2) for size in Counter(labels).values())


def column(pile, key):
    return [record[key] for record in pile]


def row(pile, unseen):
    found, given, stories = grouped(pile), column(pile, "given"), column(pile, "story")
    held_out = grouped(unseen)
    return (
        *scores(held_out, column(unseen, "story")),
        scores(found, stories)[2],
        scores(held_out, column(unseen, "given"))[2],
        scores(found, given)[2],
        scores(stories, given)[2],
    )


def two_alone(pile, same):
    """The share of piles of two, of one story or of two, that are joined."""
    rng = random.Random(0)
    every = [(a, b) for a in pile for b in pile if a["doc"] < b["doc"]]
    every = [(a, b) for a, b in every if (a["story"] == b["story"]) == same]
    drawn = rng.sample(every, min(len(every), 100))
    return sum(len(set(grouped(pair))) == 1 for pair in drawn) / len(drawn)


def french(data):
    """Articles in French, each beside a machine's translation of the German one."""
    pile = []
    for name, records in groups(data / "sentences/textberg.jsonl").items():
        for k, record in enumerate(records):
            sentences = record.get("translation") or record["sentences"]
            pile.append({"doc": f"{name}/{k}", "story": name, "sentences": sentences})
    return pile


def main(data):
    whole = {name: piles.labelled(data, name) for name in SETS}
    unseen = {name: piles.half(pile, 1) for name, pile in whole.items()}
    rows = [(name, *row(whole[name], unseen[name])) for name in SETS]
    everything, held_out = (list(chain(*own.values())) for own in (whole, unseen))
    rows.append(("all four", *row(everything, held_out)))
    by_story = "precision, held out", "recall, held out", "F1, held out", "F1, all"
    as_given = "given groups: F1, held out", "F1, all", "F1 of the true stories"
    table("By story", ["set", *by_story, *as_given], rows)

    lone = [piles.half(pile, 1) for pile in piles.lone(data)]
    others = {name: piles.labelled(data, name) for name in ("film_written", "story_recall")}
    others["textberg, in French"] = french(data)
    others["all four among lone passages"] = held_out + list(chain(*lone))
    rows = [(name, *scores(grouped(own), column(own, "story"))) for name, own in others.items()]
    table("Other piles, held out", ["pile", "precision", "recall", "F1"], rows)

    firsts = {name: {r["story"]: r for r in pile}.values() for name, pile in unseen.items()}
    alone = {name: list(pile) for name, pile in firsts.items()}
    alone |= {pile[0]["doc"].partition("/")[0]: pile for pile in lone}
    rows = [
        (name, len(pile), list(Counter(grouped(pile)).values()).count(1))
        for name, pile in alone.items()
    ]
    table("One telling of each story, held out", ["set", "documents", "left alone"], rows)
    rows = [(name, two_alone(own, True), two_alone(own, False)) for name, own in unseen.items()]
    table("Piles of two that are joined, held out", ["set", "one story", "two stories"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
