"""Writing the page: the template, its style and scripts, and a block of JSON for each group."""

import base64
import hashlib
import json
import logging
from collections import Counter
from collections.abc import Collection, Iterator
from importlib.resources import files
from pathlib import Path
from string import Template

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.writing import check_spares, replacing
from paraext.report.groups import Budget, read_groups, shown
from paraext.revisions.changes import Change
from paraext.runs.derived import REPORT, is_report
from paraext.runs.manifest import MANIFEST, files_of
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
SCRIPTS = (
    "group.js",
    "text.js",
    "table.js",
    "details.js",
    "plot.js",
    "notices.js",
    "sides.js",
    "main.js",
)
COUNTED = "groups", "sentences", "links", "fragments", "segments"
BUDGET = Budget()
MOST_PROBLEMS = 200


def write_report(
    run: Run, path: Path | None = None, *, groups: Collection[str] = (), budget: Budget = BUDGET
) -> Path:
    """Write the named groups, or all that fit the budget, and return the page's path."""
    path = path or run.folder / REPORT
    check_spares([run.folder / name for name in (MANIFEST, *files_of(run.manifest))], [path])
    head, tail = _frame()
    with replacing(path, is_report) as draft, draft.open("wb") as file:
        file.write(head)
        try:
            file.writelines(_blocks(run, groups, budget))
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{run.folder} is damaged: {type(error).__name__} {error}") from None
        file.write(tail)
    return path


def write_changes(path: Path, names: list[str], changes: list[Change]) -> Path:
    """A page with only the changes between two versions."""
    head, tail = _frame()
    with replacing(path, is_report) as draft:
        draft.write_bytes(
            head + _block("index", {"names": names, "changes": shown(changes)}) + tail
        )
    return path


def _frame() -> list[bytes]:
    """The page before and after its data."""
    style, script = _asset("style.css"), "\n".join(['"use strict";', *map(_asset, SCRIPTS)])
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return [
        Template(half).substitute(policy=policy, style=style, script=script).encode()
        for half in _asset("page.html").split("$data\n")
    ]


def _asset(name: str) -> str:
    return files("paraext.report").joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _blocks(run: Run, names: Collection[str], budget: Budget) -> Iterator[bytes]:
    included: list[str] = []
    held: Counter[str] = Counter()
    extremes: list[float] = []
    cut = False
    for group in read_groups(run, names, budget):
        yield _block(f"group-{len(included)}", group._asdict())
        included.append(group.name)
        size = group.size()._asdict()
        held.update(size)
        cut = any(size[kind] < group.totals[kind] for kind in COUNTED)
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
        "hasFragments": run.has_fragments,
        "hasSegments": run.has_segments,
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


def _block(name: str, record: Record) -> bytes:
    """With no "<" in it, no text can end the element or open a comment."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c")
    element = f'<script type="application/json" id="{name}">{text}</script>\n'
    return element.encode(errors="backslashreplace")
