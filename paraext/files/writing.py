"""Writing a file in one step, and never over one that paraext cannot show to be its own."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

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
        draft.replace(path)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield a new, empty file beside `path`, and delete it afterwards unless it was moved."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    draft = path.with_name(f".{os.urandom(8).hex()}{DRAFT}")
    draft.touch(exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
