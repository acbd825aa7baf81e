"""The files of the input, and the group and the name that each gives its document."""

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import STDIN, place, without_gz
from paraext.inputs.formats import IN_FOLDERS, named_format
from paraext.text.language import is_language_code
from paraext.text.tokens import compose_accents

log = logging.getLogger("paraext")
LANGUAGE_SUFFIXES = (
    re.compile(r"(.+)[._-]([a-z]{2,3}[_-](?:[A-Za-z]{2}|Han[st]))"),
    re.compile(r"(.+)[._-]([a-z]{2,3}|[A-Z]{2})"),
)


class InputFile(NamedTuple):
    """A file to read. `argument` is the file or folder that was named, and `position` its index.

    `name` is for a document that the file does not name. `language` is one that its path states.
    """

    path: Path
    kind: str
    argument: Path
    position: int
    group: str
    name: str = ""
    language: str | None = None
    has_namesake: bool = False

    @property
    def is_one_text(self) -> bool:
        """Whether it is a text, and not records or a table that name their own documents."""
        return self.kind in IN_FOLDERS and self.path != STDIN


class Title(NamedTuple):
    """A file's name, and the code of a language that ended it."""

    name: str
    language: str | None


def stem_of(path: Path) -> str:
    """Return the name without a known extension. An unknown one is part of it, as in book.en."""
    bare = without_gz(path)
    return compose_accents(bare.stem if named_format(bare) else bare.name)


def titles_of(paths: Iterable[Path]) -> dict[Path, Title]:
    """Take the codes of languages off the ends of files' names.

    An ending is one only if the rest of the name occurs with another ending, or with none.

    >>> [*map(tuple, titles_of(map(Path, ["a/how-to.txt", "b/how-to.txt"])).values())]
    [('how-to', None), ('how-to', None)]
    >>> [*map(tuple, titles_of(map(Path, ["how-to.txt", "how-to.pt-BR.txt"])).values())]
    [('how-to', None), ('how-to', 'pt-BR')]
    """
    stems = {path: stem_of(path) for path in paths}
    endings: dict[str, set[str | None]] = defaultdict(set)
    for stem in stems.values():
        for name, ending in Title(stem, None), *_splits(stem):
            endings[name.casefold()].add(ending)

    def title_of(path: Path) -> Title:
        whole = Title(stems[path], None)
        shared = [
            title
            for title in (whole, *_splits(whole.name))
            if len(endings[title.name.casefold()]) > 1
        ]
        # A name that some file has by itself is the likeliest.
        return max(shared, key=lambda title: None in endings[title.name.casefold()], default=whole)

    return {path: title_of(path) for path in stems}


def _splits(stem: str) -> list[Title]:
    """List the ways in which a name may end in the code of a language."""
    matches = (pattern.fullmatch(stem) for pattern in LANGUAGE_SUFFIXES)
    return [Title(match[1], match[2]) for match in matches if match and is_language_code(match[2])]


def namesakes(paths: Iterable[Path]) -> set[Path]:
    """Select the files that have the name of another, but for the folder or the language."""
    titles = {path: title.name.casefold() for path, title in titles_of(paths).items()}
    uses = Counter(titles.values())
    return {path for path, title in titles.items() if uses[title] > 1}


def distinct_folders(folders: Iterable[Path]) -> dict[Path, str]:
    """Name each folder by its path below the one that holds them all, which may leave nothing."""
    whole = {folder: Path(os.path.normpath(folder.absolute())).parts for folder in folders}
    levels = zip(*whole.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {folder: compose_accents("/".join(parts[shared:])) for folder, parts in whole.items()}


def with_names(files: list[InputFile]) -> list[InputFile]:
    """Name each file's document by its stem, unless it has a name.

    Files of a group that share a stem keep what tells them apart: folders, and extensions.
    """
    by_stem: dict[tuple[str, str], list[InputFile]] = defaultdict(list)
    by_group: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if file.is_one_text and not file.name:
            by_stem[file.group, stem_of(file.path)].append(file)
            by_group[file.group].append(file.path)
    names: dict[InputFile, str] = {}
    with_extensions = []
    for (_, stem), alike in by_stem.items():
        folders = distinct_folders(file.path.parent for file in alike)
        uses = Counter(folders[file.path.parent] for file in alike)
        for file in alike:
            folder, name = folders[file.path.parent], stem
            if uses[folder] > 1 and len({without_gz(other.path).name for other in alike}) > 1:
                name = compose_accents(without_gz(file.path).name)
                with_extensions.append(file.path)
            names[file] = f"{folder}/{name}".lstrip("/")
    if with_extensions:
        message = "%s and another file differ only in their extensions; each is a document"
        log.warning(message, place(with_extensions[0]))
    paired = {group: namesakes(paths) for group, paths in by_group.items()}
    return [
        file._replace(name=names[file], has_namesake=file.path in paired[file.group])
        if file in names
        else file._replace(name=file.name or stem_of(file.path))
        for file in files
    ]


def check_folders_differ(arguments: Iterable[Path]) -> None:
    """Raise an InputError if two named folders would be one group."""
    folders: dict[str, Path] = {}
    for folder in filter(Path.is_dir, arguments):
        other = folders.setdefault(folder.resolve().name, folder)
        if other is not folder:
            raise InputError(f"{other} and {folder} would be one group; name a folder above both")
