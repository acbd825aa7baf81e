"""The folder beside a table, where a build keeps the work that it has finished."""

import hashlib
import json
import logging
import os
import pickle
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from paraext import __version__
from paraext.files.writing import DRAFT, draft_beside, in_the_way_error
from paraext.runs.folder import LOCK, locked

log = logging.getLogger("paraext")
T = TypeVar("T")
R = TypeVar("R")
SENTINEL = "paraext-pivot-build"  # The file by which a folder is known as a build's.
SUFFIX = ".paraext-piece"
SCRATCH = "counting"


@contextmanager
def folder_for(table: Path) -> Iterator[Path]:
    """Lock the table's folder of checkpoints, and remove it once the table is whole.

    It comes with an empty folder SCRATCH.
    """
    folder = table.with_name(f".{table.name}.unfinished")
    if os.path.lexists(folder) and not _is_build_folder(folder):
        raise in_the_way_error(folder)
    with locked(folder):
        (folder / SENTINEL).touch()
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        (folder / SCRATCH).mkdir()
        if any(folder.glob(f"*{SUFFIX}")):
            log.info("carrying on from what still fits of the work in %s", folder)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder / SCRATCH)
            if any(folder.glob(f"*{SUFFIX}")):
                log.info("%s is unfinished; the same command carries on from %s", table, folder)
            else:
                _remove(folder)
            raise
        shutil.rmtree(folder / SCRATCH)
        _remove(folder)


def path_for(folder: Path, *inputs: object) -> Path:
    """Name a checkpoint after all that it is made from, so that no other build takes it up."""
    key = json.dumps([__version__, *inputs]).encode()
    return folder / f"{hashlib.sha256(key).hexdigest()[:32]}{SUFFIX}"


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """Give a draft to write, which is flushed to disk and then takes the path's place."""
    with draft_beside(path) as draft:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def load_or_compute(function: Callable[[T], R], task: tuple[Path, T]) -> R:
    """Load an item's result from its checkpoint if that is whole, or else compute and save it."""
    path, item = task
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        saved: R = pickle.load(file)
        return saved
    result = function(item)
    with saving(path) as draft:
        draft.write_bytes(pickle.dumps(result))
    return result


def _is_build_folder(folder: Path) -> bool:
    if folder.is_symlink() or not folder.is_dir():
        return False
    return (folder / SENTINEL).is_file() or all(path.name == LOCK for path in folder.iterdir())


def _remove(folder: Path) -> None:
    """Remove the checkpoints and their folder.

    Someone else's file stays, and with it the sentinel, so that a later build can use the folder.
    """
    for path in [*folder.glob(f"*{SUFFIX}"), *folder.glob(f".*{DRAFT}")]:
        path.unlink(missing_ok=True)
    if {path.name for path in folder.iterdir()} <= {SENTINEL, LOCK}:
        (folder / SENTINEL).unlink()
        with suppress(OSError):  # On Windows, a lock that is held stays.
            (folder / LOCK).unlink()
            folder.rmdir()
