"""Reading the data folder and scoring against it, for the benchmarks."""

import json

SENTENCE_SETS = ["fables", "film_recall", "film_written", "story_recall", "inscript", "bible"]


def read_records(path):
    """Read a file of JSON Lines."""
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_groups(path):
    """Read a corpus's records, as a list for each group's name."""
    by_group = {}
    for record in read_records(path):
        by_group.setdefault(record["group"], []).append(record)
    return by_group


def word_scores(gold, predicted):
    """Score each pair's word links. Returns F1 on the sure links, and the alignment error rate."""
    right = allowed = total = 0
    for pair, links in zip(gold, predicted, strict=True):
        ours = set(map(tuple, links))
        sure = set(map(tuple, pair["sure"]))
        right += len(ours & sure)
        allowed += len(ours & (sure | set(map(tuple, pair["possible"]))))
        total += len(ours) + len(sure)
    return 2 * right / total, 1 - (right + allowed) / total


def parse_pharaoh(lines):
    """Turn lines such as "0-0 1-2" into lists of word links."""
    return [[tuple(map(int, link.split("-"))) for link in line.split()] for line in lines]


def print_table(title, header, rows):
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def bracketed(text, start, end):
    """Put a span of the text in double brackets, on one line."""
    return " ".join(f"{text[:start]}[[{text[start:end]}]]{text[end:]}".split())
