"""Conflicts, on the halves of the sets that they were not fitted on.

    python -m bench.quality.conflict_quality DATA > sheet.txt
    python -m bench.quality.labelling enter bench/labels/outlets-conflicts.csv answers.txt

That draws a blind sheet of the conflicts between the articles of outlets.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import paraext
from bench import linked, planting
from bench.conflict_data import (
    TextPair,
    close_pairs,
    given_pairs,
    link_texts,
    print_conflict,
    sites_of,
)
from bench.data import print_table

LABELS = linked.LABELS / "outlets-conflicts.csv"
SHEET = 100
LOWEST_LINK = 0.05  # So few links have a conflict that the sheet needs the unsure ones too.
WAYS = planting.negation, planting.number, planting.name
WAYS += planting.unit, planting.opposite, planting.role, planting.modality
UNTOUCHED = "untouched"


def held_out_pairs(data):
    """Read the paraphrases of each set. In news, either side may say more."""
    sets = {name: given_pairs(data, name, slice(1, None, 2)) for name in ("mtref", "edinburgh")}
    return sets | {"outlets": close_pairs(link_texts(linked.half(data, "outlets", fitted=False)))}


def is_found(kind, edit, conflicts):
    """Tell whether a conflict of this kind has the edit's words, or the word after them."""
    end = edit.start + len(edit.text) + 1
    return any(c.kind == kind and c.b[0] <= end and edit.start < c.b[1] for c in conflicts or ())


def planted_scores(data):
    """For each set and way to edit, list whether each edit is found.

    Under UNTOUCHED is whether each pair has a conflict as it stands.
    """
    pipeline, outcomes = paraext.Pipeline(), defaultdict(dict)
    for name, pairs in held_out_pairs(data).items():
        sites = sites_of(pairs, linked_only=name == "outlets")
        answers = pipeline.relate([pair[:2] for pair in pairs])
        outcomes[name][UNTOUCHED] = [bool(answer.conflicts) for answer in answers]
        for way in WAYS:
            drawn = (
                (pair, planting.draw_edit(way, site))
                for pair, site in zip(pairs, sites, strict=True)
            )
            edits = [(pair, edit) for pair, edit in drawn if edit]
            answers = pipeline.relate([(pair.a, edit.applied(pair.b)) for pair, edit in edits])
            outcomes[name][way.__name__] = [
                is_found(planting.CONFLICTING[way], edit, answer.conflicts)
                for (_, edit), answer in zip(edits, answers, strict=True)
            ]
    outcomes["all"] = {
        key: [found for of_set in outcomes.values() for found in of_set[key]]
        for key in outcomes["mtref"]
    }
    return outcomes


def print_planted(data):
    outcomes = planted_scores(data)
    rows = (
        [name, *(f"{fmean(found):.2f} of {len(found)}" for found in of_set.values())]
        for name, of_set in outcomes.items()
    )
    print_table("Pairs with a conflict found", ["set", *outcomes["all"]], rows)
    labels = [row["label"] == "true" for row in linked.read_rows(LABELS)]
    print(f"Of {len(labels)} conflicts in outlets, {fmean(labels):.2f} are model-labelled as true.")


def draw(data):
    """Print a blind sheet of conflicts in the held-out articles, and write their rows."""
    groups = linked.half(data, "outlets", fitted=False)
    results = paraext.Pipeline(min_score=LOWEST_LINK).extract_groups(groups)
    found = [
        (link, conflict) for r in results for link in r.links for conflict in link.conflicts or ()
    ]
    rows = []
    for link, conflict in random.Random(0).sample(found, min(SHEET, len(found))):
        print_conflict(len(rows), TextPair(link.a.text, link.b.text), conflict.a + conflict.b)
        places = link.a.doc, link.a.sentence, *conflict.a, link.b.doc, link.b.sentence, *conflict.b
        rows.append([link.group, link.score, conflict.kind, *places, ""])
    places = [f"{key}_{side}" for side in "ab" for key in ("doc", "sentence", "start", "end")]
    linked.write_rows(LABELS, ["group", "score", "kind", *places, "label"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    draw(parser.parse_args().data)
