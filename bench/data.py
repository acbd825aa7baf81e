"""Reading the data folder and scoring against it, for the benchmarks."""

import json

SENTENCE_SETS = ["fables", "film_recall", "film_written", "story_recall", "inscript", "bible"]


def records(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def groups(path):
    found = {}
    for record in records(path):
        found.setdefault(record["group"], []).append(record)
    return found


def word_scores(gold, found):
    """F1 on the sure links, and the alignment error rate."""
    right = allowed = total = 0
    for pair, links in zip(gold, found, strict=True):
        ours, sure = set(map(tuple, links)), set(map(tuple, pair["sure"]))
        right += len(ours & sure)
        allowed += len(ours & (sure | set(map(tuple, pair["possible"]))))
        total += len(ours) + len(sure)
    return 2 * right / total, 1 - (right + allowed) / total


def pharaoh(lines):
    return [[tuple(map(int, link.split("-"))) for link in line.split()] for line in lines]


def table(title, header, rows):
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
