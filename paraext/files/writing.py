"""Writing a file in one step, and never over one that paraext cannot show to be its own."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from paraext.base.errors import InputError

DRAFT = ".paraext-draft"
IsOwn = Callable[[Path], bool]


def check_target(path: Path, is_own: IsOwn | None = None) -> None:
    """Check that the path is free, an empty file, or a file that `is_own` knows as paraext's."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, and a file is to be written")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not os.path.lexists(path):
        return
    replaceable = path.is_file() and (not path.stat().st_size or (is_own and is_own(path)))
    if not replaceable:
        raise in_the_way_error(path)


def in_the_way_error(path: Path) -> InputError:
    """Make the error for a file that paraext will not overwrite."""
    return InputError(
        f"{path} is in the way: paraext cannot show that it wrote it, and would overwrite it; "
        "move it, or write somewhere else"
    )


def check_inputs_not_overwritten(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    """Check that no input is among the files to be replaced, by whatever name or link."""
    existing = [target for target in targets if target.exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, existing)):
            raise InputError(f"the command would overwrite its own input, {path}")


@contextmanager
def replacing(path: Path, is_own: IsOwn | None = None) -> Iterator[Path]:
    """Yield the path of a draft, which takes the file's place once it is whole."""
    check_target(path, is_own)
    with draft_beside(path) as draft:
        yield draft
        check_target(path, is_own)  # A file may have come while the draft was written.
        put_in_place(draft, path)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield a new, empty file beside `path`, and delete it afterwards unless it was moved.

    It is no more open to others than the file that it is to replace. A lock shows that it is in
    use, so the drafts of a process that was killed are known, and are removed here.
    """
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    for old in path.parent.glob(f".{'[0-9a-f]' * 16}{DRAFT}"):
        with suppress(OSError, InputError), _owning(old):  # A lock that is held raises one too.
            pass
    draft = path.with_name(f".{os.urandom(8).hex()}{DRAFT}")
    with _owning(draft):
        draft.touch(0o600 if path.is_file() else 0o666, exist_ok=False)
        yield draft


@contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """Hold a draft's lock, and then delete the draft and the lock."""
    with locked(draft.with_name(f".lock{draft.name}"), wait=False):
        try:
            yield
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(lock: Path, *, wait: bool) -> Iterator[None]:
    """Hold a lock between processes, and leave no file of it behind."""
    if lock.is_symlink() or _size(lock):  # Locking empties the file.
        raise in_the_way_error(lock)
    with FileLock(lock, blocking=wait):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses, and there FileLock deletes it.
                lock.unlink()


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def put_in_place(draft: Path, path: Path) -> None:
    """Move a draft to its path, with the permissions of the file that it replaces."""
    if path.is_file():
        shutil.copymode(path, draft)
    draft.replace(path)
