"""What a finished run says on the terminal."""

import heapq
import sys
from itertools import islice
from pathlib import Path

from paraext.files import Record, read_records
from paraext.runs.records import FILES

SHOWN, CONSIDERED = 4, 2000


def print_summary(folder: Path, manifest: Record) -> None:
    for kind in "skipped", "failed":
        for entry in manifest[kind][:SHOWN]:
            names = " / ".join(repr(entry[key]) for key in ("group", "doc") if entry.get(key))
            print(f"paraext: {kind} {names}: {entry['reason']}", file=sys.stderr)
        if (more := len(manifest[kind]) - SHOWN) > 0:
            print(f"paraext: {kind} {more} more; run.json lists them", file=sys.stderr)
    kinds = ["links", "fragments"] if manifest["command"] == "extract" else ["links"]
    counts = manifest["counts"]
    totals = [_count(counts[name], name) for name in ["groups", "documents", "sentences", *kinds]]
    print(f"{', '.join(totals[:3])}: {' and '.join(totals[3:])} in {folder}")
    if manifest["failed"]:
        print(f"{_count(len(manifest['failed']), 'groups')} failed.")
    for kind in kinds:
        records = (record for _, record in islice(read_records(folder / FILES[kind]), CONSIDERED))
        if best := heapq.nlargest(SHOWN, records, key=_interest):
            print(f"\nSome {kind}:")
        for record in best:
            a, b = (one_line(record[side]["text"]) for side in "ab")
            print(f"  {record['score']:.2f}  {a}\n        {b}")


def _count(number: int, plural: str) -> str:
    return f"{number:,} {plural[:-1] if number == 1 else plural}"


def _interest(record: Record) -> float:
    """High for a sure pair that is worded differently and fits on a line."""
    a, b = (record[side]["text"].lower() for side in "ab")
    x, y = set(a.split()), set(b.split())
    different = min(len(x - y), len(y - x), 3)
    return float(record["score"] + different / 10 - (max(len(a), len(b)) > 90))


def one_line(text: str) -> str:
    """Without the line breaks and control characters that a terminal would act on."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))
