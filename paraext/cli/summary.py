"""What a finished run says on the terminal."""

import heapq
import sys
from itertools import islice
from pathlib import Path

from paraext.files.reading import Record, read_records
from paraext.model.display import pair_text
from paraext.runs.manifest import kinds_of
from paraext.runs.records import FILES

SHOWN, CONSIDERED = 4, 2000
NOTICES = {"skipped": "skipped", "warnings": "warning for", "failed": "failed"}


def print_summary(folder: Path, manifest: Record) -> None:
    for kind, opening in NOTICES.items():
        for entry in manifest[kind][:SHOWN]:
            names = " / ".join(repr(entry[key]) for key in ("group", "doc") if entry.get(key))
            print(f"paraext: {opening} {names}: {entry['reason']}", file=sys.stderr)
        if (more := len(manifest[kind]) - SHOWN) > 0:
            print(f"paraext: {opening} {more} more; run.json lists them", file=sys.stderr)
    kinds = kinds_of(manifest)[2:]
    counts = manifest["counts"]
    totals = [_count(counts[name], name) for name in ["groups", "documents", "sentences", *kinds]]
    print(f"{', '.join(totals[:3])}: {' and '.join(totals[3:])} in {folder}")
    if manifest["failed"]:
        print(f"{_count(len(manifest['failed']), 'groups')} failed; the same command tries again.")
    if "fragments" in kinds and counts["links"] and not counts["fragments"]:
        print(f"paraext: no fragments: {_why_no_fragments(folder, manifest)}", file=sys.stderr)
    for kind in kinds[1:] if manifest["settings"]["method"] == "segments" else kinds:
        records = (record for _, record in islice(read_records(folder / FILES[kind]), CONSIDERED))
        if best := heapq.nlargest(SHOWN, records, key=_interest):
            print(f"\nSome {kind}:")
        for record in best:
            print(pair_text(record["score"], record["a"]["text"], record["b"]["text"]))


def _why_no_fragments(folder: Path, manifest: Record) -> str:
    links = islice(read_records(folder / FILES["links"]), CONSIDERED)
    if all(link.get("wording") == 0 for _, link in links):
        return "the linked sentences have the same words, so nothing in them is a paraphrase"
    lowest = manifest["settings"]["min_fragment_score"]
    return f"no reworded phrase inside a link scored {lowest:g}; try a lower --min-fragment-score"


def _count(number: int, plural: str) -> str:
    return f"{number:,} {plural[:-1] if number == 1 else plural}"


def _interest(record: Record) -> float:
    """High for a sure pair that is worded differently and fits on a line."""
    a, b = (record[side]["text"].lower() for side in "ab")
    x, y = set(a.split()), set(b.split())
    different = min(len(x - y), len(y - x), 3)
    return float(record["score"] + different / 10 - (max(len(a), len(b)) > 90))
