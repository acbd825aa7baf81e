"""What a finished run says on the terminal."""

import heapq
import sys
from collections import defaultdict
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from paraext.base.errors import printable
from paraext.files.reading import Record, read_records
from paraext.model.display import pair_text
from paraext.model.frames import missing_text
from paraext.runs.manifest import pair_kinds_of
from paraext.runs.records import FILES

SHOWN = 4  # Notices or examples of each kind.
CONSIDERED = 2000  # The first records of a file, among which the examples are chosen.
NOTICES = {"skipped": "skipped", "warnings": "warning for", "failed": "failed"}


def print_summary(folder: Path, manifest: Record) -> None:
    """Print a run's notices, its counts and a few of its pairs."""
    for kind, opening in NOTICES.items():
        by_reason = defaultdict(list)
        for entry in manifest[kind]:
            by_reason[entry["reason"]].append(entry)
        for reason, (first, *others) in islice(by_reason.items(), SHOWN):
            names = " / ".join(repr(first[key]) for key in ("group", "doc") if first.get(key))
            names += f" and {len(others):,} more" if others else ""
            print(f"paraext: {opening} {names}: {printable(reason)}", file=sys.stderr)
        more = sum(map(len, islice(by_reason.values(), SHOWN, None)))
        if more > 0:
            print(f"paraext: {opening} {more} more; run.json lists them", file=sys.stderr)
    kinds = pair_kinds_of(manifest)
    counts = manifest["counts"]
    totals = [
        _format_count(counts[name], name) for name in ["groups", "documents", "sentences", *kinds]
    ]
    print(f"{', '.join(totals[:3])}: {' and '.join(totals[3:])} in {folder}")
    if manifest["failed"]:
        failed = _format_count(len(manifest["failed"]), "groups")
        print(f"{failed} failed; the same command tries again.")
    lacks_fragments = "fragments" in kinds and counts["links"] and not counts["fragments"]
    if lacks_fragments and (why := _why_no_fragments(folder, manifest)):
        print(f"paraext: no fragments: {why}", file=sys.stderr)
    example_kinds = kinds[1:] if manifest["settings"]["method"] == "segments" else kinds
    for kind in example_kinds:
        records = (record for _, record in islice(read_records(folder / FILES[kind]), CONSIDERED))
        best = heapq.nlargest(SHOWN, records, key=_interest)
        if best:
            print(f"\nSome {kind}:")
        for record in best:
            print(pair_text(record["score"], record["a"]["text"], record["b"]["text"]))
    if counts.get("coverage"):
        _print_least_covered(folder)


def _print_least_covered(folder: Path) -> None:
    """Print from the first group's shortest document, which may be a summary."""
    records = (record for _, record in read_records(folder / FILES["coverage"]))
    _, of_group = next(groupby(records, itemgetter("group")))
    shortest = min((list(of_doc) for _, of_doc in groupby(of_group, itemgetter("doc"))), key=len)
    print(f"\nOf {printable(shortest[0]['doc'])}, the other documents cover least:")
    for record in heapq.nsmallest(SHOWN, shortest, key=itemgetter("covered")):
        missing = missing_text(record)
        print(pair_text(record["covered"], record["text"], f"missing: {missing or 'nothing'}"))


def _why_no_fragments(folder: Path, manifest: Record) -> str | None:
    """Explain a run without fragments, unless a notice on its language has."""
    links = [link for _, link in islice(read_records(folder / FILES["links"]), CONSIDERED)]
    if all(link["relation"] is None for link in links):
        return None
    if all(link["wording"] == 0 for link in links):
        return "the linked sentences have the same words, so nothing in them is a paraphrase"
    lowest = manifest["settings"]["min_fragment_score"]
    return f"no reworded phrase inside a link scored {lowest:g}; try a lower --min-fragment-score"


def _format_count(number: int, plural: str) -> str:
    return f"{number:,} {plural[:-1] if number == 1 else plural}"


def _interest(record: Record) -> float:
    """Rate a pair as an example: high if it is sure, worded differently and fits on a line."""
    a, b = (record[side]["text"].lower() for side in "ab")
    words_a, words_b = set(a.split()), set(b.split())
    different = min(len(words_a - words_b), len(words_b - words_a), 3)
    length_penalty = 1 if max(len(a), len(b)) > 90 else 0
    return float(record["score"] + different / 10 - length_penalty)
