"""Writing the page: the template, its style and scripts, and a block of JSON for each group."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.writing import check_inputs_not_overwritten, replacing
from paraext.model.documents import DEFAULT_GROUP
from paraext.model.frames import JUDGEMENT_KEYS
from paraext.report.frame import page_frame
from paraext.report.groups import LONGEST_RESOLVED, Budget, read_groups
from paraext.report.lexicon import LexiconBudget, LinkSample
from paraext.revisions.changes import Change
from paraext.runs.corrected import all_corrections
from paraext.runs.derived import REPORT, is_report
from paraext.runs.manifest import pair_kinds_of
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
COUNTED_KINDS = "groups", "sentences", "links", "fragments", "segments"
BUDGET = Budget()
LEXICON_BUDGET = LexiconBudget()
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

    The page starts with the `corrections` of its groups as its marks.
    """
    path = path or run.folder / REPORT
    check_inputs_not_overwritten(run.files, [path])
    head, tail = page_frame()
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


def marks_of(run: Run, files: Iterable[Path] = ()) -> list[Record]:
    """List the corrections that a page starts with: those of the run, and those of the files."""
    corrections = all_corrections(run, files)
    return [*corrections.records, *corrections.removals]


def write_changes(path: Path, names: list[str], changes: list[Change]) -> Path:
    """Write a page with only the changes between two versions, and return its path."""
    head, tail = page_frame()
    rows = [
        (change.kind, change.old, change.new, change.old_text, change.new_text)
        for change in changes
    ]
    with replacing(path, is_report) as draft:
        index: Record = {"groups": [], "names": names, "changes": rows}
        draft.write_bytes(head + _block("index", index) + tail)
    return path


def _blocks(
    run: Run, names: Collection[str], corrections: Sequence[Record], budget: Budget
) -> Iterator[bytes]:
    """Yield a block of JSON for each group, and then the index, which describes the run."""
    included: list[str] = []
    page_counts: Counter[str] = Counter()
    extreme_scores: list[float] = []
    cut = judged = False
    sample = LinkSample(run, LEXICON_BUDGET)
    for group in read_groups(run, names, budget):
        yield _block(f"group-{len(included)}", group._asdict())
        sample.add(len(included), group)
        included.append(group.name)
        page_counts.update(group.size()._asdict())
        cut = group.cut
        # Links come best first, and a judged one has more than its two positions and its score.
        judged = judged or any(len(link) > 3 for link in group.links[:1])
        extreme_scores += [link[2] for link in group.links[:1] + group.links[-1:]]
    counts = run.manifest["counts"]
    if names:
        over_budget = cut or len(included) < len(set(names))
    else:
        over_budget = cut or page_counts["sentences"] < counts["sentences"]
    if over_budget:
        log.warning(
            "the page is full at %s of the run's %s sentences; choose groups with --group",
            f"{page_counts['sentences']:,}",
            f"{counts['sentences']:,}",
        )
    problems = [
        {"kind": kind, **entry}
        for kind in ("failed", "skipped", "warnings")
        for entry in run.manifest[kind]
        if not names or entry["group"] in names
    ]
    shown = set(included)
    # The marks of a group that the run lacks are on its whole page, where they can be removed.
    marks = [
        record
        for record in corrections
        if record["group"] in shown or not (names or record["group"] in run)
    ]
    settings = run.manifest["settings"]
    index = {
        "groups": included,
        "method": settings["method"],
        "similarity": settings["similarity"],
        "identity": _identity(run.manifest),
        "kinds": pair_kinds_of(run.manifest),
        "judged": judged,
        "defaultGroup": DEFAULT_GROUP,
        "judgementKeys": JUDGEMENT_KEYS,
        "longestResolved": LONGEST_RESOLVED,
        "corrections": marks,
        "marksElsewhere": len(corrections) - len(marks),
        "counts": {kind: counts.get(kind, 0) for kind in COUNTED_KINDS},
        "shown": {kind: page_counts[kind] for kind in COUNTED_KINDS},
        "chosen": bool(names),
        "overBudget": over_budget,
        "budget": budget._asdict(),
        "scores": [min(extreme_scores, default=0), max(extreme_scores, default=1)],
        "lexicon": sample.lexicon(),
        "problems": problems[:MOST_PROBLEMS],
        "problemCounts": Counter(problem["kind"] for problem in problems),
    }
    yield _block("index", index)


def _identity(manifest: Record) -> str:
    """Return the key under which the browser stores marks. The oldest runs name no input."""
    return manifest.get("input") or hashlib.sha256(json.dumps(manifest).encode()).hexdigest()[:32]


def _block(name: str, record: Record) -> bytes:
    """Wrap a record in a script element of JSON whose id is `name`.

    Every "<" is escaped, so no text can end the element or open a comment.
    """
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c")
    element = f'<script type="application/json" id="{name}">{text}</script>\n'
    return element.encode(errors="backslashreplace")
