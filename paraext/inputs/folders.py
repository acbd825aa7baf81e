"""Which files of a folder are documents, and which group each is in."""

import logging
from collections.abc import Iterator
from pathlib import Path

from paraext.base.errors import InputError

log = logging.getLogger("paraext")

FORMATS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".conllu": "conllu",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
}
HIDDEN = ".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini"
ABOUT_THE_FOLDER = "readme", "license", "licence"


def unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_of(path: Path) -> str:
    return FORMATS.get(unzipped(path).suffix.lower(), "jsonl")


def documents_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """A folder's own files are one group, and each folder inside it is another."""
    ignored = []
    for path, group in _files(folder, "", [folder.resolve()]):
        if format_of(path) in ("text", "markdown", "conllu"):
            yield path, group or folder.resolve().name
        else:
            ignored.append(path)
    if ignored:
        message = "only .txt, .md and .conllu files are read from a folder, so not %s%s"
        log.warning(message, ignored[0], f" and {len(ignored) - 1} more" * (len(ignored) > 1))


def _files(folder: Path, group: str, above: list[Path]) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN) or path.stem.lower() in ABOUT_THE_FOLDER:
            continue
        if not path.is_dir():
            yield path, group
        elif path.resolve() in above:
            raise InputError(f"{path} is a link to a folder that holds it")
        else:
            yield from _files(path, f"{group}/{path.name}".lstrip("/"), [*above, path.resolve()])
