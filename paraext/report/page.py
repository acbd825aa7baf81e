"""Writing the page: the template, its style and scripts, and a block of JSON for each group."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.writing import check_spares, replacing
from paraext.model.documents import DEFAULT_GROUP
from paraext.model.frames import JUDGEMENT_KEYS
from paraext.report.frame import frame
from paraext.report.groups import LONGEST_RESOLVED, Budget, read_groups, shown
from paraext.revisions.changes import Change
from paraext.runs.derived import REPORT, is_report
from paraext.runs.manifest import MANIFEST, files_of, kinds_of
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
COUNTED = "groups", "sentences", "links", "fragments", "segments"
BUDGET = Budget()
MOST_PROBLEMS = 200


def write_report(
    run: Run,
    path: Path | None = None,
    *,
    groups: Collection[str] = (),
    corrections: Sequence[Record] = (),
    budget: Budget = BUDGET,
) -> Path:
    """Write the named groups, or all that fit the budget, and return the page's path.

    The page starts with `corrections` as its marks.
    """
    path = path or run.folder / REPORT
    check_spares([run.folder / name for name in (MANIFEST, *files_of(run.manifest))], [path])
    head, tail = frame()
    with replacing(path, is_report) as draft, draft.open("wb") as file:
        file.write(head)
        try:
            file.writelines(_blocks(run, groups, corrections, budget))
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{run.folder} is damaged: {type(error).__name__} {error}") from None
        file.write(tail)
    return path


def write_changes(path: Path, names: list[str], changes: list[Change]) -> Path:
    """A page with only the changes between two versions."""
    head, tail = frame()
    with replacing(path, is_report) as draft:
        draft.write_bytes(
            head + _block("index", {"groups": [], "names": names, "changes": shown(changes)}) + tail
        )
    return path


def _blocks(
    run: Run, names: Collection[str], corrections: Sequence[Record], budget: Budget
) -> Iterator[bytes]:
    included: list[str] = []
    held: Counter[str] = Counter()
    extremes: list[float] = []
    cut = judged = False
    for group in read_groups(run, names, budget):
        yield _block(f"group-{len(included)}", group._asdict())
        included.append(group.name)
        held.update(group.size()._asdict())
        cut = group.cut
        judged = judged or any(len(link) > 3 for link in group.links[:1])
        extremes += [link[2] for link in group.links[:1] + group.links[-1:]]
    counts = run.manifest["counts"]
    over_budget = cut or (
        len(included) < len(set(names)) if names else held["sentences"] < counts["sentences"]
    )
    if over_budget:
        log.warning(
            "the page is full at %s of the run's %s sentences; choose groups with --group",
            f"{held['sentences']:,}",
            f"{counts['sentences']:,}",
        )
    problems = [
        {"kind": kind, **entry}
        for kind in ("failed", "skipped", "warnings")
        for entry in run.manifest[kind]
    ]
    settings = run.manifest["settings"]
    index = {
        "groups": included,
        "method": settings["method"],
        "similarity": settings["similarity"],
        "identity": _identity(run.manifest),
        "kinds": [kind for kind in kinds_of(run.manifest) if kind not in ("sentences", "table")],
        "judged": judged,
        "defaultGroup": DEFAULT_GROUP,
        "verdictKeys": JUDGEMENT_KEYS,
        "longestResolved": LONGEST_RESOLVED,
        "corrections": list(corrections),
        "counts": {kind: counts.get(kind, 0) for kind in COUNTED},
        "shown": {kind: held[kind] for kind in COUNTED},
        "chosen": bool(names),
        "overBudget": over_budget,
        "budget": budget._asdict(),
        "scores": [min(extremes, default=0), max(extremes, default=1)],
        "problems": problems[:MOST_PROBLEMS],
        "problemCounts": Counter(problem["kind"] for problem in problems),
    }
    yield _block("index", index)


def _identity(manifest: Record) -> str:
    """What the browser files marks under. The oldest runs do not name their input."""
    return manifest.get("input") or hashlib.sha256(json.dumps(manifest).encode()).hexdigest()[:32]


def _block(name: str, record: Record) -> bytes:
    """With no "<" in it, no text can end the element or open a comment."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c")
    element = f'<script type="application/json" id="{name}">{text}</script>\n'
    return element.encode(errors="backslashreplace")
