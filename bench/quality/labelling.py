"""Blind samples, and the precision that their labels give. The labels are in labels/README.md.

    python -m bench.quality.labelling fragments DATA NAME RUN... > sheet.txt
    python -m bench.quality.labelling resolved DATA > sheet.txt
    python -m bench.quality.labelling enter labels/NAME.csv answers.txt
    python -m bench.quality.labelling score labels/NAME.csv

`fragments` also writes labels/NAME.csv. A line of answers.txt has a number and a label.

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
from bench.data import bracketed, print_table
from bench.fitting.draw_for_fitting import HEADER, PLACE
from bench.linked import LABELS, read_rows, stories, write_rows
from paraext.evaluation.sampling import draw_sample
from paraext.runs.reader import Run


class RunSubset(Run):
    """The run that a RUN argument names, with only the chosen groups and fragments."""

    def __init__(self, name, groups):
        folder, _, self._selector = name.partition(":")
        super().__init__(Path(folder))
        self.name = Path(name).name
        self._groups = groups

    def records(self, kind):
        records = list(super().records(kind))
        if kind == "fragments" and self._selector.isdigit():
            records = sorted(records, key=lambda record: -record["score"])[: int(self._selector)]
        elif kind == "fragments" and self._selector:
            records = [record for record in records if record["relation"] == self._selector]
        return (record for record in records if record["group"] in self._groups)


def draw_fragments(arguments):
    """Print a blind sheet of the runs' fragments, and write their rows without labels."""
    groups = {group.name for group in stories(arguments.data, fitted=False)}
    runs = [RunSubset(name, groups) for name in arguments.runs]
    drawn = [
        (run.name, record)
        for run in runs
        for record in draw_sample([run], arguments.pairs, arguments.seed, fragments=True)
    ]
    random.Random(0).shuffle(drawn)
    rows = []
    for number, (system, record) in enumerate(drawn):
        print(number)
        for side in record["a"], record["b"]:
            print(" ", bracketed(side["context"], side["start"], side["end"]))
        rows.append(
            [system, record["group"], *(record[side][key] for side in "ab" for key in PLACE), ""]
        )
    write_rows(LABELS / f"{arguments.name}.csv", ["system", *HEADER], rows)


def draw_resolved(arguments):
    """Print a sheet of 100 resolved texts in their context, and write their rows without labels."""
    changed = {
        (result.group, side): next(
            document for document in result.documents if document.name == side.doc
        ).sentences
        for result in paraext.Pipeline().extract_groups(stories(arguments.data, fitted=False))
        for fragment in result.fragments
        for side in (fragment.a, fragment.b)
        if side.resolved != side.text
    }
    drawn = random.Random(0).sample(list(changed), 100)
    for number, (group, side) in enumerate(drawn):
        *before, text = changed[group, side][max(side.sentence - 5, 0) : side.sentence + 1]
        context = " ".join([*before, bracketed(text, side.start, side.end)])
        print(f"{number}\n  {context}\n  => {side.resolved}")
    rows = ([group, *(getattr(side, key) for key in PLACE), ""] for group, side in drawn)
    write_rows(LABELS / "squality-resolved.csv", ["group", *PLACE, "label"], rows)


def enter_labels(arguments):
    """Fill the empty labels of a file from a sheet's answers."""
    answers = dict(
        line.split() for line in arguments.answers.read_text().splitlines() if line.strip()
    )
    rows = read_rows(arguments.labels)
    rows = [row | {"label": row["label"] or answers[str(k)]} for k, row in enumerate(rows)]
    write_rows(arguments.labels, rows[0], (row.values() for row in rows))


def print_precision(arguments):
    """Print each system's precision by the labels, with Wilson intervals."""

    def share(part, whole):
        low, high = binomtest(part, whole).proportion_ci(method="wilson")
        return f"{part / whole:.2f} ({low:.2f}–{high:.2f})"

    by_system = defaultdict(Counter)
    for row in read_rows(arguments.labels):
        by_system[row.get("system", "")][row["label"]] += 1
    rows = []
    for system, counts in sorted(by_system.items()):
        total = counts.total()
        related = total - counts["irrelevant"] - counts["wrong"]
        rows.append([system, total, share(related, total), share(counts["paraphrases"], total)])
    header = ["system", "pairs", "related or better", "paraphrases"]
    if any(counts["right"] for counts in by_system.values()):
        header = [*header[:2], "right"]
        rows = [row[:3] for row in rows]
    print_table("Model-labelled pairs, with 95% intervals", header, rows)


if __name__ == "__main__":
    command_line = argparse.ArgumentParser(description=__doc__)
    steps = command_line.add_subparsers(required=True)
    commands = {
        "fragments": (draw_fragments, ["data"]),
        "resolved": (draw_resolved, ["data"]),
        "enter": (enter_labels, ["labels", "answers"]),
        "score": (print_precision, ["labels"]),
    }
    for command, (step, path_names) in commands.items():
        parser = steps.add_parser(command)
        parser.set_defaults(step=step)
        for name in path_names:
            parser.add_argument(name, type=Path)
        if step is draw_fragments:
            parser.add_argument("name")
            parser.add_argument("runs", nargs="+")
            parser.add_argument("--pairs", type=int, default=200, help="from each run")
            parser.add_argument("--seed", type=int, default=0)
    arguments = command_line.parse_args()
    arguments.step(arguments)
