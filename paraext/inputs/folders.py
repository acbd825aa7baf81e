"""Which files of a folder are documents, and which group each is in."""

import logging
from collections.abc import Iterator
from pathlib import Path

from paraext.base.errors import InputError
from paraext.inputs.formats import FORMATS, IN_FOLDERS, named_format

log = logging.getLogger("paraext")

HIDDEN = ".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini"
ABOUT_THE_FOLDER = "readme", "license", "licence"
REPORT_TITLE = b"<title>paraext report</title>"


def documents_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Yield the path and the group of each document in a folder.

    A folder's own files are one group, and each folder inside it is another.
    """
    ignored = []
    for path, group in _walk(folder, "", [folder.resolve()]):
        if named_format(path) not in IN_FOLDERS:
            ignored.append(path)
        elif not _is_report(path):
            yield path, group or folder.resolve().name
    if ignored:
        kinds = ", ".join(FORMATS[name].extensions.split()[0] for name in IN_FOLDERS)
        more = f" and {len(ignored) - 1} more" if len(ignored) > 1 else ""
        log.warning("only %s files are read from a folder, so not %s%s", kinds, ignored[0], more)


def _is_report(path: Path) -> bool:
    if named_format(path) != "html":
        return False
    with path.open("rb") as file:
        return REPORT_TITLE in file.read(2048)


def _is_part_of_page(folder: Path) -> bool:
    """Tell whether this is page_files, where a browser saves the pictures of page.html."""
    page = folder.name.removesuffix("_files")
    beside = (folder.with_name(page + extension) for extension in (".html", ".htm"))
    return page != folder.name and any(map(Path.is_file, beside))


def _walk(folder: Path, group: str, ancestors: list[Path]) -> Iterator[tuple[Path, str]]:
    """Yield each file below the folder with its group, except hidden ones, readmes and licences."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN):
            continue
        if path.stem.lower() in ABOUT_THE_FOLDER and not path.is_dir():
            if not (path.stem.isupper() or path.suffix == ".md"):
                log.warning("%s is taken to be about its folder, and is not read", path)
        elif not path.is_dir():
            yield path, group
        elif path.resolve() in ancestors:
            raise InputError(f"{path} is a link to a folder that holds it")
        elif not _is_part_of_page(path):
            yield from _walk(path, f"{group}/{path.name}".lstrip("/"), [*ancestors, path.resolve()])
