"""Blind samples of fragment pairs, and the precision that their labels give.

    python -m bench.labelling DATA draw > sheet.txt     # also writes labels/squality-systems.csv
    python -m bench.labelling DATA enter answers.txt    # lines of an item's number and its label
    python -m bench.labelling DATA score

With `--resolved`, the same steps are for `resolved` texts that differ from their fragments, and the
labels are `right` and `wrong`.

The stories are squality's that no weight was fitted on. The sheet is shuffled, and names no system.
The labels file has places and no text.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

import paraext
from bench.data import table
from bench.quality_words import DEFAULT, TABLE3, parser

FOLDER = Path(__file__).with_name("labels")
LABELS, RESOLVED = FOLDER / "squality-systems.csv", FOLDER / "squality-resolved.csv"
SYSTEMS = TABLE3 | DEFAULT | {"fast": {"preset": "fast"}}
STORIES, PAIRS = 25, 80
PLACE = "doc", "sentence", "start", "end"
HEADER = ["system", "group", *(f"{key}_{side}" for side in "ab" for key in PLACE), "label"]


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def unseen(data):
    fitted = {row["group"] for row in read(FOLDER / "squality-fitted.csv")}
    groups = paraext.read_corpus(data / "sentences/squality.jsonl")
    return [group for group in groups if group.name not in fitted]


def draw_resolved(data):
    changed = {
        (result.group, side): next(d for d in result.documents if d.name == side.doc).sentences
        for result in paraext.Pipeline().extract_groups(unseen(data))
        for fragment in result.fragments
        for side in (fragment.a, fragment.b)
        if side.resolved != side.text
    }
    drawn = random.Random(0).sample(list(changed), 100)
    for number, (group, side) in enumerate(drawn):
        *before, text = changed[group, side][max(side.sentence - 5, 0) : side.sentence + 1]
        marked = f"{text[: side.start]}[[{side.text}]]{text[side.end :]}"
        print(f"{number}\n  {' '.join([*before, marked])}\n  => {side.resolved}")
    rows = ([group, *(getattr(side, key) for key in PLACE), ""] for group, side in drawn)
    write(RESOLVED, ["group", *PLACE, "label"], rows)


def draw(data):
    rng, drawn = random.Random(0), []
    stories = rng.sample(unseen(data), STORIES)
    for system, options in SYSTEMS.items():
        results = paraext.Pipeline(parser=parser(), **options).extract_groups(stories)
        found = [(system, result, own) for result in results for own in result.fragments]
        drawn += rng.sample(found, PAIRS)
    rng.shuffle(drawn)
    for number, (_, result, own) in enumerate(drawn):
        print(number)
        for side in own.a, own.b:
            text = next(d for d in result.documents if d.name == side.doc).sentences[side.sentence]
            print(f"  {text[: side.start]}[[{side.text}]]{text[side.end :]}")
    rows = (
        [system, own.group, *(getattr(side, key) for side in (own.a, own.b) for key in PLACE), ""]
        for system, _, own in drawn
    )
    write(LABELS, HEADER, rows)


def enter(labels, path):
    answers = dict(line.split() for line in path.read_text().splitlines() if line.strip())
    rows = [row | {"label": answers[str(number)]} for number, row in enumerate(read(labels))]
    write(labels, rows[0], (row.values() for row in rows))


def score():
    counts = defaultdict(Counter)
    for row in read(LABELS):
        counts[row["system"]][row["label"]] += 1
    rows = (
        [name, own.total(), 1 - own["irrelevant"] / own.total(), own["paraphrases"] / own.total()]
        for name, own in ((name, counts[name]) for name in SYSTEMS)
    )
    table("Model-labelled fragment pairs", ["system", "pairs", "precision", "strict"], rows)


if __name__ == "__main__":
    command_line = argparse.ArgumentParser(description=__doc__)
    command_line.add_argument("data", type=Path)
    command_line.add_argument("step", choices=["draw", "enter", "score"])
    command_line.add_argument("answers", type=Path, nargs="?")
    command_line.add_argument("--resolved", action="store_true")
    given = command_line.parse_args()
    if given.step == "draw":
        (draw_resolved if given.resolved else draw)(given.data)
    elif given.step == "enter":
        enter(RESOLVED if given.resolved else LABELS, given.answers)
    elif given.resolved:
        print(dict(Counter(row["label"] for row in read(RESOLVED))))
    else:
        score()
