"""The life of a run folder, and which of the files in it are paraext's.

A run grows in its subfolder unfinished/, so an older run stays whole until the new one is.
run.json moves into place last: a folder without it is never a finished run. A file is paraext's
only if a manifest or a job names it, and only files are ever deleted, each by its name.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from paraext.base.errors import InputError
from paraext.files.reading import Record
from paraext.files.writing import DRAFT, check_inputs_not_overwritten, in_the_way_error, replacing
from paraext.runs.derived import derived_in
from paraext.runs.ledger import INDEX
from paraext.runs.manifest import MANIFEST, WORD_MODEL, Job, files_of, read_manifest
from paraext.runs.records import FILES

UNFINISHED, LOCK = "unfinished", ".lock"
JOB, REPLACED = "job.json", "replaced.json"
OUTPUT = "output"
LINKED, LINKED_DATA = "linked", "linked.pickle"
# All that unfinished/ ever holds, in an order in which a crash leaves nothing wrong to resume from.
WORKING = (
    MANIFEST,
    *(f"{OUTPUT}/{name}" for name in (INDEX, *FILES.values(), WORD_MODEL)),
    *(f"{LINKED}/{name}" for name in (INDEX, LINKED_DATA)),
    JOB,
)
RECIPE = "format_version", "paraext", "command", "settings", "models"
CHANGES = {
    "input": "its input has changed",
    "order": "its documents were named in another order",
    "corrections": "its corrections have changed",
}


def finished(folder: Path) -> Record | None:
    """Read the manifest of the run in the folder, or of the one that was being replaced."""
    for path in folder / MANIFEST, folder / UNFINISHED / REPLACED:
        if os.path.lexists(path):
            return read_manifest(path)
    return None


def unfinished(folder: Path) -> Record | None:
    """Read the job that was begun in the folder and not finished, if there is one."""
    work = folder / UNFINISHED
    if (work / JOB).exists():
        return read_manifest(work / JOB, Job)
    if os.path.lexists(work) and not work.is_dir():
        raise in_the_way_error(work)
    for name in REPLACED, *WORKING:
        if os.path.lexists(work / name):
            raise in_the_way_error(work / name)
    return None


def check_free(folder: Path, job: Record, inputs: list[Path], *, overwrite: bool) -> None:
    """Raise an InputError unless the job may write here.

    A run with failed groups may be taken up again.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a run is a folder")
    begun, earlier = unfinished(folder), finished(folder)
    names = {MANIFEST, *files_of(job), *(files_of(earlier) if earlier else ())}
    working = [folder / UNFINISHED / name for name in WORKING]
    check_inputs_not_overwritten(inputs, [*(folder / name for name in names), *working])
    if earlier and not (overwrite or begun or earlier["failed"]):
        raise already_there(folder)
    if not is_sealed(folder):
        _check_names(folder, files_of(job), earlier)


def already_there(folder: Path, why: str = "") -> InputError:
    """Make the error for a folder that holds a run."""
    other = "" if why else ", or --update to redo only the groups that have changed"
    return InputError(f"{folder} already holds a run{why}; pass --overwrite to replace it{other}")


def _check_names(folder: Path, names: list[str], earlier: Record | None) -> None:
    replaceable = files_of(earlier) if earlier else []
    for name in names:
        if (folder / name).is_dir() or (name not in replaceable and os.path.lexists(folder / name)):
            raise in_the_way_error(folder / name)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from writing the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = folder / LOCK
    # Locking empties the file.
    if lock.is_symlink() or (lock.exists() and (not lock.is_file() or lock.stat().st_size)):
        raise in_the_way_error(lock)
    try:
        with filelock.FileLock(lock, blocking=False):
            yield
    except filelock.Timeout:
        raise InputError(f"another process is writing {folder}") from None


def begin(folder: Path, job: Record, *, overwrite: bool) -> bool:
    """Make unfinished/ this job's, and say whether it was so already."""
    work, begun = folder / UNFINISHED, unfinished(folder)
    if begun == job:
        return True
    if begun and not overwrite:
        raise InputError(
            f"{folder} holds an unfinished run, but {change(begun, job)}; "
            "repeat that run's command, or pass --overwrite to start afresh"
        )
    if begun and _half_published(folder):
        publish(folder, [])
    elif begun:
        _remove(work)
    work.mkdir(exist_ok=True)
    _store(work / JOB, job)
    return False


def change(earlier: Record, job: Record) -> str:
    """Describe the first difference between two jobs."""
    key = next(key for key in job | earlier if earlier.get(key) != job.get(key))
    if isinstance(job.get(key), dict) and isinstance(earlier.get(key), dict):
        return change(earlier[key], job[key])
    return CHANGES.get(key) or f"its {key} was {earlier.get(key)}"


def recipe(job: Record) -> Record:
    """Select what must stay the same for a group's results to stay so."""
    return {key: job.get(key) for key in RECIPE}


def seal(folder: Path, manifest: Record) -> None:
    """Store the manifest. The run then needs only to be published, which can be repeated."""
    _store(folder / UNFINISHED / MANIFEST, manifest)


def is_sealed(folder: Path) -> bool:
    return (folder / UNFINISHED / MANIFEST).exists()


def _half_published(folder: Path) -> bool:
    """Say whether publishing stopped where only the sealed manifest names paraext's files."""
    with suppress(InputError):
        return (
            bool(read_manifest(folder / UNFINISHED / MANIFEST)) and not (folder / MANIFEST).exists()
        )
    return False


def publish(folder: Path, inputs: list[Path]) -> Record:
    """Move a sealed run into the earlier one's place, and return its manifest."""
    work, earlier = folder / UNFINISHED, finished(folder)
    manifest = read_manifest(work / MANIFEST)
    waiting = [name for name in files_of(manifest) if (work / OUTPUT / name).exists()]
    _check_names(folder, waiting, earlier)
    if earlier:
        with suppress(FileNotFoundError):
            (folder / MANIFEST).replace(work / REPLACED)
        for path in *(folder / name for name in files_of(earlier)), *_stale(folder, inputs):
            path.unlink(missing_ok=True)
        (work / REPLACED).unlink()
    for name in waiting:
        (work / OUTPUT / name).replace(folder / name)
    (work / MANIFEST).replace(folder / MANIFEST)
    _remove(work)
    return manifest


def _stale(folder: Path, inputs: list[Path]) -> list[Path]:
    """List what was made from the old run, unless the new one may have read it."""
    read = [path.resolve() for path in inputs]
    return [
        path
        for path in derived_in(folder)
        if path.suffix == ".html" or not any(map(path.resolve().is_relative_to, read))
    ]


def _remove(work: Path) -> None:
    """Delete the working files. Anything else stays, and so does its folder."""
    for path in *work.rglob(f"*{DRAFT}"), *(work / name for name in WORKING):
        if path.name == JOB:
            for name in OUTPUT, LINKED:
                with suppress(OSError):
                    (work / name).rmdir()
        path.unlink(missing_ok=True)
    with suppress(OSError):
        work.rmdir()


def _store(path: Path, record: Record) -> None:
    with replacing(path) as draft, draft.open("w", newline="\n") as file:
        print(json.dumps(record, indent=2), file=file, flush=True)
        os.fsync(file.fileno())
