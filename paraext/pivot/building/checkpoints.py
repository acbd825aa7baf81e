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
from paraext.files.writing import DRAFT, drafted, in_the_way
from paraext.runs.folder import LOCK, locked

log = logging.getLogger("paraext")
T = TypeVar("T")
R = TypeVar("R")
MARK, PIECE, SCRATCH = "paraext-pivot-build", ".paraext-piece", "counting"


@contextmanager
def folder_for(table: Path) -> Iterator[Path]:
    """It has an empty folder SCRATCH, and goes once the table is whole."""
    folder = table.with_name(f".{table.name}.unfinished")
    if os.path.lexists(folder) and not _is_own(folder):
        raise in_the_way(folder)
    with locked(folder):
        (folder / MARK).touch()
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        (folder / SCRATCH).mkdir()
        if any(folder.glob(f"*{PIECE}")):
            log.info("carrying on from what still fits of the work in %s", folder)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder / SCRATCH)
            if any(folder.glob(f"*{PIECE}")):
                log.info("%s is unfinished; the same command carries on from %s", table, folder)
            else:
                _remove(folder)
            raise
        shutil.rmtree(folder / SCRATCH)
        _remove(folder)


def piece(folder: Path, *recipe: object) -> Path:
    """Named after all that it is made from, so that no other build can take it up."""
    key = json.dumps([__version__, *recipe]).encode()
    return folder / f"{hashlib.sha256(key).hexdigest()[:32]}{PIECE}"


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    with drafted(path) as draft:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def once(function: Callable[[T], R], task: tuple[Path, T]) -> R:
    """The function's result for an item, from its piece if that is there and whole."""
    path, item = task
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
        kept: R = pickle.loads(path.read_bytes())
        return kept
    result = function(item)
    with saving(path) as draft:
        draft.write_bytes(pickle.dumps(result))
    return result


def _is_own(folder: Path) -> bool:
    if folder.is_symlink() or not folder.is_dir():
        return False
    return (folder / MARK).is_file() or all(own.name == LOCK for own in folder.iterdir())


def _remove(folder: Path) -> None:
    """Someone else's file stays, and with it the mark, so that a later build can use the folder."""
    for path in [*folder.glob(f"*{PIECE}"), *folder.glob(f".*{DRAFT}")]:
        path.unlink(missing_ok=True)
    if {own.name for own in folder.iterdir()} <= {MARK, LOCK}:
        (folder / MARK).unlink()
        with suppress(OSError):  # On Windows, a lock that is held stays.
            (folder / LOCK).unlink()
            folder.rmdir()
