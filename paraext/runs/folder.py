"""The life of a run folder.

A run grows in its subfolder unfinished/, so an older run stays whole until the new one is.
run.json moves into place last: a folder without it is never a finished run.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from paraext.errors import InputError
from paraext.files import Record, replacing
from paraext.runs.records import FILES, MANIFEST, REPORT, TOKEN_FILES, WORD_MODEL

UNFINISHED, JOB, OUTPUT, LOCK = "unfinished", "job.json", "output", ".lock"
CONTENTS = (*FILES.values(), WORD_MODEL, REPORT, *TOKEN_FILES)


def check_free(folder: Path, inputs: list[Path], *, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a run is a folder")
    owned = [(folder / name).resolve() for name in (*CONTENTS, MANIFEST)]
    if taken := [path for path in inputs if path.resolve() in owned]:
        raise InputError(f"the run would overwrite its own input, {taken[0]}")
    if (folder / UNFINISHED / JOB).exists():
        return
    if not overwrite and any(path.exists() for path in owned):
        raise InputError(f"{folder} already holds a run; pass --overwrite to replace it")
    if any(path.suffix != ".draft" for path in (folder / UNFINISHED).glob("*")):
        raise InputError(f"{folder / UNFINISHED} is in the way, and is not paraext's")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder / LOCK, blocking=False):
            yield
    except filelock.Timeout:
        raise InputError(f"another process is writing {folder}") from None


def begin(folder: Path, job: Record, *, overwrite: bool) -> Path:
    """The folder to work in, which holds the finished groups if this same job was cut short."""
    work = folder / UNFINISHED
    if (work / JOB).exists():
        job = json.loads(json.dumps(job))
        try:
            earlier = json.loads((work / JOB).read_text())
        except ValueError:
            earlier = job | {JOB: "damaged"}
        if earlier == job:
            return work
        if not overwrite:
            raise InputError(
                f"{folder} holds an unfinished run, but {_change(earlier, job)}; "
                "repeat that run's command, or pass --overwrite to start afresh"
            )
        _remove(work)
    work.mkdir(exist_ok=True)
    _store(work / JOB, job)
    return work


def _change(earlier: Record, job: Record) -> str:
    key = next(key for key in job | earlier if earlier.get(key) != job.get(key))
    if isinstance(job.get(key), dict) and isinstance(earlier.get(key), dict):
        return _change(earlier[key], job[key])
    return "its input has changed" if key == "input" else f"its {key} was {earlier.get(key)}"


def seal(work: Path, manifest: Record) -> None:
    """From here on the run needs only to be published, which can be repeated."""
    names = [name for name in CONTENTS if (work / OUTPUT / name).exists()]
    _store(work / MANIFEST, {"files": names, "manifest": manifest})


def is_sealed(work: Path) -> bool:
    return (work / MANIFEST).exists()


def publish(folder: Path) -> Record:
    work = folder / UNFINISHED
    sealed = json.loads((work / MANIFEST).read_text())
    (folder / MANIFEST).unlink(missing_ok=True)
    for name in CONTENTS:
        if name not in sealed["files"]:
            (folder / name).unlink(missing_ok=True)
        elif (work / OUTPUT / name).exists():
            (work / OUTPUT / name).replace(folder / name)
    manifest: Record = sealed["manifest"]
    _store(folder / MANIFEST, manifest)
    _remove(work)
    return manifest


def _remove(work: Path) -> None:
    """In one step, so that a crash leaves no half of it to resume from."""
    gone = work.with_name(f".{UNFINISHED}.old")
    shutil.rmtree(gone, ignore_errors=True)
    shutil.rmtree(work.replace(gone))


def _store(path: Path, record: Record) -> None:
    with replacing(path) as draft, draft.open("w", newline="\n") as file:
        print(json.dumps(record, indent=2), file=file, flush=True)
        os.fsync(file.fileno())
