"""run.json: how a run came about, and what its files hold."""

import json
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import msgspec

from paraext.base.errors import InputError
from paraext.corrections.reading import Correction, correction_from_record
from paraext.files.reading import Record, read_text
from paraext.runs.records import FILES

FORMAT_VERSION = 3
MANIFEST, WORD_MODEL = "run.json", "words.npz"
# The name of each file's count of lines.
COUNTED = {kind: kind for kind in FILES} | {"table": "rows"}


class _Version(TypedDict):
    format_version: int


class Job(_Version):
    """What decides a run's results. Format 1 names its input only while it is unfinished."""

    paraext: str
    command: Literal["align", "extract"]
    settings: dict[str, Any]


class Counts(TypedDict):
    groups: int
    documents: int
    sentences: int
    rows: int
    links: int
    fragments: int
    segments: NotRequired[int]
    coverage: NotRequired[int]


class Remark(TypedDict):
    group: str
    doc: NotRequired[str | None]
    reason: str


class Manifest(Job):
    counts: Counts
    skipped: list[Remark]
    warnings: list[Remark]
    failed: list[Remark]
    checksums: NotRequired[dict[str, str]]
    digests: NotRequired[dict[str, str]]
    order: NotRequired[dict[str, list[str]]]
    corrections: NotRequired[list[dict[str, Any]]]


def read_manifest(path: Path, shape: type = Manifest) -> Record:
    """Read a manifest, check it against `shape`, and return it with all its keys."""
    try:
        record: Record = json.loads(read_text(path))
        newer = msgspec.convert(record, _Version)["format_version"] > FORMAT_VERSION
        if not newer:
            msgspec.convert(record, shape)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = "it is not text" if isinstance(error, InputError) else error
        raise InputError(
            f"{path} is damaged, or is not paraext's ({cause}); restore it, or run elsewhere"
        ) from None
    if newer:
        raise InputError(f"{path} has a newer format than this paraext reads; upgrade it")
    return record


def stored_corrections(folder: Path, manifest: Record) -> list[Correction]:
    """List the corrections that a run was made with."""
    where = str(folder / MANIFEST)
    return [correction_from_record(where, record) for record in manifest.get("corrections", ())]


def kinds_of(job: Record) -> list[str]:
    """List the kinds of record that a job writes."""
    made = {kind: job["settings"].get(kind) for kind in ("segments", "coverage")}
    made["fragments"] = job["command"] == "extract"
    return [kind for kind in FILES if made.get(kind, True)]


def pair_kinds_of(job: Record) -> list[str]:
    """List those of them that are pairs."""
    return [kind for kind in kinds_of(job) if kind in ("links", "fragments", "segments")]


def files_of(job: Record) -> list[str]:
    """Name the files that a job writes, without its manifest."""
    settings = job["settings"]
    names = [FILES[kind] for kind in kinds_of(job)]
    # Format 1 kept a word model only where it was trained on the run's own links.
    is_elsewhere = job["format_version"] == 1 and (
        settings.get("train") or settings.get("word_model")
    )
    if settings.get("aligner") == "hmm" and not is_elsewhere:
        names.append(WORD_MODEL)
    return names
