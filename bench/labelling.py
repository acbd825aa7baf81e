"""Blind samples, and the precision that their labels give. The labels are in labels/README.md.

    python -m bench.labelling fragments DATA NAME RUN... > sheet.txt    # writes labels/NAME.csv
    python -m bench.labelling resolved DATA > sheet.txt
    python -m bench.labelling enter labels/NAME.csv answers.txt    # lines of a number and a label
    python -m bench.labelling score labels/NAME.csv

A RUN is of all of squality, and its folder's name is that of the system. RUN:N stands for its N
best fragments, and RUN:RELATION for those of one relation. They are pooled as by `paraext sample`,
from the stories that nothing was fitted on. The sheet is shuffled, and has no system or score.

For `resolved` texts that differ from their fragments, the labels are `right` and `wrong`.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

from scipy.stats import binomtest

import paraext
from bench.data import table
from bench.draw_for_fitting import HEADER, PLACE
from bench.linked import LABELS, rows_of, stories, write_rows
from paraext.evaluation.sampling import draw
from paraext.runs.reader import Run

PAIRS = 200


class Part(Run):
    def __init__(self, name, groups):
        folder, _, self._which = name.partition(":")
        super().__init__(Path(folder))
        self.name, self._groups = Path(name).name, groups

    def records(self, kind):
        found = list(super().records(kind))
        if kind == "fragments" and self._which.isdigit():
            found = sorted(found, key=lambda own: -own["score"])[: int(self._which)]
        elif kind == "fragments" and self._which:
            found = [own for own in found if own["relation"] == self._which]
        return (own for own in found if own["group"] in self._groups)


def marked(text, start, end):
    return " ".join(f"{text[:start]}[[{text[start:end]}]]{text[end:]}".split())


def fragments(given):
    groups = {group.name for group in stories(given.data, fitted=False)}
    parts = [Part(name, groups) for name in given.runs]
    drawn = [(part.name, own) for part in parts for own in draw([part], PAIRS, 0, fragments=True)]
    random.Random(0).shuffle(drawn)
    rows = []
    for number, (system, own) in enumerate(drawn):
        print(number)
        for side in own["a"], own["b"]:
            print(" ", marked(side["context"], side["start"], side["end"]))
        rows.append([system, own["group"], *(own[side][k] for side in "ab" for k in PLACE), ""])
    write_rows(LABELS / f"{given.name}.csv", ["system", *HEADER], rows)


def resolved(given):
    changed = {
        (result.group, side): next(d for d in result.documents if d.name == side.doc).sentences
        for result in paraext.Pipeline().extract_groups(stories(given.data, fitted=False))
        for fragment in result.fragments
        for side in (fragment.a, fragment.b)
        if side.resolved != side.text
    }
    drawn = random.Random(0).sample(list(changed), 100)
    for number, (group, side) in enumerate(drawn):
        *before, text = changed[group, side][max(side.sentence - 5, 0) : side.sentence + 1]
        context = " ".join([*before, marked(text, side.start, side.end)])
        print(f"{number}\n  {context}\n  => {side.resolved}")
    rows = ([group, *(getattr(side, key) for key in PLACE), ""] for group, side in drawn)
    write_rows(LABELS / "squality-resolved.csv", ["group", *PLACE, "label"], rows)


def enter(given):
    answers = dict(line.split() for line in given.answers.read_text().splitlines() if line.strip())
    rows = rows_of(given.labels)
    rows = [row | {"label": row["label"] or answers[str(k)]} for k, row in enumerate(rows)]
    write_rows(given.labels, rows[0], (row.values() for row in rows))


def score(given):
    def share(part, whole):
        low, high = binomtest(part, whole).proportion_ci(method="wilson")
        return f"{part / whole:.2f} ({low:.2f}–{high:.2f})"

    counts = defaultdict(Counter)
    for row in rows_of(given.labels):
        counts[row.get("system", "")][row["label"]] += 1
    rows = (
        [name, n, share(n - c["irrelevant"] - c["wrong"], n), share(c["paraphrases"], n)]
        for name, c, n in ((name, own, own.total()) for name, own in sorted(counts.items()))
    )
    header = ["system", "pairs", "related or better", "paraphrases"]
    if any(own["right"] for own in counts.values()):
        header, rows = [*header[:2], "right"], (row[:3] for row in rows)
    table("Model-labelled pairs, with 95% intervals", header, rows)


if __name__ == "__main__":
    command_line = argparse.ArgumentParser(description=__doc__)
    steps = command_line.add_subparsers(required=True)
    paths = {
        fragments: ["data"],
        resolved: ["data"],
        enter: ["labels", "answers"],
        score: ["labels"],
    }
    for step, names in paths.items():
        parser = steps.add_parser(step.__name__)
        parser.set_defaults(step=step)
        for name in names:
            parser.add_argument(name, type=Path)
        if step is fragments:
            parser.add_argument("name")
            parser.add_argument("runs", nargs="+")
    arguments = command_line.parse_args()
    arguments.step(arguments)
