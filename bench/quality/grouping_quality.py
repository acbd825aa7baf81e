"""The figures of docs/grouping.md: python -m bench.quality.grouping_quality DATA"""

import random
import sys
from collections import Counter
from itertools import chain
from math import comb
from pathlib import Path

import paraext
from bench import piles
from bench.data import print_table, read_groups

SETS = "squality", "bible", "fables", "film_recall"


def predict_groups(pile):
    """Group a pile, and return the name of each record's group."""
    predicted = paraext.group({record["doc"]: record["sentences"] for record in pile})
    names = {document.name: group.name for group in predicted for document in group.documents}
    return [names[record["doc"]] for record in pile]


def pair_scores(predicted, gold):
    """Return precision, recall and F1 of the pairs of documents that are in one group."""
    right, ours, theirs = map(count_pairs, (zip(predicted, gold, strict=True), predicted, gold))
    return right / max(ours, 1), right / max(theirs, 1), 2 * right / max(ours + theirs, 1)


def count_pairs(labels):
    """Count the pairs of items that have the same label."""
    return sum(comb(size, 2) for size in Counter(labels).values())


def column(pile, key):
    return [record[key] for record in pile]


def table_row(pile, unseen):
    """Score a pile and its held-out half, by story and by the set's given groups."""
    predicted = predict_groups(pile)
    given, stories = column(pile, "given"), column(pile, "story")
    held_out = predict_groups(unseen)
    return (
        *pair_scores(held_out, column(unseen, "story")),
        pair_scores(predicted, stories)[2],
        pair_scores(held_out, column(unseen, "given"))[2],
        pair_scores(predicted, given)[2],
        pair_scores(stories, given)[2],
    )


def share_joined(pile, same_story):
    """Draw piles of two, of one story or of two, and return the share that are joined."""
    rng = random.Random(0)
    couples = [(a, b) for a in pile for b in pile if a["doc"] < b["doc"]]
    couples = [(a, b) for a, b in couples if (a["story"] == b["story"]) == same_story]
    drawn = rng.sample(couples, min(len(couples), 100))
    return sum(len(set(predict_groups(pair))) == 1 for pair in drawn) / len(drawn)


def french_pile(data):
    """Make a pile of articles in French, each beside a machine's translation of the German one."""
    pile = []
    for name, records in read_groups(data / "sentences/textberg.jsonl").items():
        for k, record in enumerate(records):
            sentences = record.get("translation") or record["sentences"]
            pile.append({"doc": f"{name}/{k}", "story": name, "sentences": sentences})
    return pile


def main(data):
    whole = {name: piles.labelled_pile(data, name) for name in SETS}
    unseen = {name: piles.half(pile, 1) for name, pile in whole.items()}
    rows = [(name, *table_row(whole[name], unseen[name])) for name in SETS]
    everything, held_out = (list(chain(*by_set.values())) for by_set in (whole, unseen))
    rows.append(("all four", *table_row(everything, held_out)))
    by_story = "precision, held out", "recall, held out", "F1, held out", "F1, all"
    as_given = "given groups: F1, held out", "F1, all", "F1 of the true stories"
    print_table("By story", ["set", *by_story, *as_given], rows)

    lone = [piles.half(pile, 1) for pile in piles.lone_piles(data)]
    others = {name: piles.labelled_pile(data, name) for name in ("film_written", "story_recall")}
    others["textberg, in French"] = french_pile(data)
    others["all four among lone passages"] = held_out + list(chain(*lone))
    rows = [
        (name, *pair_scores(predict_groups(pile), column(pile, "story")))
        for name, pile in others.items()
    ]
    print_table("Other piles, held out", ["pile", "precision", "recall", "F1"], rows)

    firsts = {
        name: {record["story"]: record for record in pile}.values() for name, pile in unseen.items()
    }
    alone = {name: list(pile) for name, pile in firsts.items()}
    alone |= {pile[0]["doc"].partition("/")[0]: pile for pile in lone}
    rows = [
        (name, len(pile), list(Counter(predict_groups(pile)).values()).count(1))
        for name, pile in alone.items()
    ]
    print_table("One telling of each story, held out", ["set", "documents", "left alone"], rows)
    rows = [
        (name, share_joined(pile, True), share_joined(pile, False)) for name, pile in unseen.items()
    ]
    print_table("Piles of two that are joined, held out", ["set", "one story", "two stories"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
