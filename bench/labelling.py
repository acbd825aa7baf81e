"""Blind samples of fragment pairs, and the precision that their labels give.

    python -m bench.labelling DATA draw > sheet.txt     # also writes labels/squality-systems.csv
    python -m bench.labelling DATA enter answers.txt    # lines of an item's number and its label
    python -m bench.labelling DATA score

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
LABELS = FOLDER / "squality-systems.csv"
SYSTEMS = TABLE3 | DEFAULT | {"fast": {"preset": "fast"}}
STORIES, PAIRS = 25, 80
PLACE = "doc", "sentence", "start", "end"
HEADER = ["system", "group", *(f"{key}_{side}" for side in "ab" for key in PLACE), "label"]


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(rows):
    with LABELS.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([HEADER, *rows])


def draw(data):
    fitted = {row["group"] for row in read(FOLDER / "squality-fitted.csv")}
    rng, drawn = random.Random(0), []
    groups = paraext.read_corpus(data / "sentences/squality.jsonl")
    stories = rng.sample([group for group in groups if group.name not in fitted], STORIES)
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
    write(
        [system, own.group, *(getattr(side, key) for side in (own.a, own.b) for key in PLACE), ""]
        for system, _, own in drawn
    )


def enter(path):
    answers = dict(line.split() for line in path.read_text().splitlines() if line.strip())
    write([*(row | {"label": answers[str(k)]}).values()] for k, row in enumerate(read(LABELS)))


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
    given = command_line.parse_args()
    {"draw": lambda: draw(given.data), "enter": lambda: enter(given.answers), "score": score}[
        given.step
    ]()
