"""Which files translate each other: those of one folder, or those of one name.

story/en.txt and story/de.txt are a group by their folder, and en/story.txt and de/story.txt by
their name. The reading that puts more files beside one in another language is taken.
"""

import logging
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import chain, combinations, starmap
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.inputs.naming import InputFile, distinct_folders, stem_of, titles_of
from paraext.text.language import check_language_code, is_language_code, primary_language
from paraext.text.tokens import compose_accents

log = logging.getLogger("paraext")
ROLES = "source", "target", "src", "tgt", "trg", "original", "translation", "translated"
SAMPLE_GROUPS, SAMPLE_FILES = 6, 4  # That are read to tell their languages.
MOST_LISTED = 20


class _Text(NamedTuple):
    """A file, with its path taken apart: `side`/`below`/`title`.`suffix`.txt.

    The side is the folder that would hold its language: the one that was named or, if that is the
    only one, a folder inside it.
    """

    file: InputFile
    side: str
    below: str
    title: str
    suffix: str | None


Groups = dict[str, list[_Text]]


def pair_by_name(
    files: list[InputFile], detect: Callable[[InputFile], str | None]
) -> list[InputFile] | None:
    """Put the files of one name in a group, and list those with no partner.

    Returns None if the folders are the groups. `detect` reads a file, and gives its language.
    """
    texts = _taken_apart([file for file in files if file.is_one_text])
    has_one_folder = len({text.file.group for text in texts}) == 1
    by_folder = _grouped(texts, lambda text: [text.file.group])
    within_folders = _grouped(
        texts, lambda text: ["" if has_one_folder else text.file.group, text.title]
    )
    across_sides = _grouped(texts, lambda text: [text.below, text.title])
    if len(within_folders) == len(across_sides) == len(texts):
        _refuse_language_folders(texts)
        return None
    unsuffixed = [text._replace(title=stem_of(text.file.path), suffix=None) for text in texts]
    by_whole_names = _grouped(unsuffixed, lambda text: [text.below, text.title])
    differ = partial(_differ_in_language, detect=cache(detect))
    readings = by_folder, within_folders, across_sides, by_whole_names
    groups = max(readings, key=lambda groups: _merit(groups, differ))
    if groups is by_folder:
        return None
    _list_unpaired([group[0].file.path for group in groups.values() if len(group) == 1])
    paired = (_as_group(name, group) for name, group in groups.items())
    return [*chain.from_iterable(paired), *(file for file in files if not file.is_one_text)]


def _taken_apart(files: list[InputFile]) -> list[_Text]:
    roots = [file.path.parent if file.argument == file.path else file.argument for file in files]
    root_names = distinct_folders(set(roots))
    titles = titles_of(file.path for file in files)
    texts = []
    for file, root in zip(files, roots, strict=True):
        folders = list(map(compose_accents, file.path.parent.relative_to(root).parts))
        side = folders.pop(0) if len(root_names) == 1 and folders else root_names[root]
        texts.append(_Text(file, side, "/".join(folders), *titles[file.path]))
    return texts


def _grouped(texts: list[_Text], path_of: Callable[[_Text], list[str]]) -> Groups:
    """Group the texts by a path, whatever its case."""
    names = {text: "/".join(filter(None, path_of(text))) for text in texts}
    groups: Groups = defaultdict(list)
    for text in texts:
        groups[names[text].casefold()].append(text)
    return {max(map(names.__getitem__, group)): group for _, group in sorted(groups.items())}


def _stated_side(*names: str) -> str | None:
    """Return the first of the names that is a language or a role, in one spelling."""
    for name in names:
        if name.lower() in ROLES:
            return name.lower()
        if is_language_code(name):
            return primary_language(check_language_code(name))
    return None


def _differ_in_language(a: _Text, b: _Text, detect: Callable[[InputFile], str | None]) -> bool:
    """Tell whether two files are in different languages: by their folders, texts or names."""
    clues: tuple[Callable[[_Text], str | None], ...] = (
        lambda text: _stated_side(*text.side.split("/")) if a.side != b.side else None,
        lambda text: detect(text.file),
        lambda text: _stated_side(text.suffix or text.title),
    )
    languages = ((clue(a), clue(b)) for clue in clues)
    return next((x != y for x, y in languages if x and y), False)


def _merit(groups: Groups, differ: Callable[[_Text, _Text], bool]) -> tuple[float, int]:
    """Estimate the share of pairs in groups that join two languages, and count the paired files."""
    partnered = [sorted(group) for group in groups.values() if len(group) > 1]
    sample = (combinations(group[:SAMPLE_FILES], 2) for group in partnered[:SAMPLE_GROUPS])
    outcomes = list(starmap(differ, chain.from_iterable(sample)))
    return fmean(outcomes) if outcomes else -1, sum(map(len, partnered))


def _refuse_language_folders(texts: list[_Text]) -> None:
    """Raise an InputError if the texts, which share no name, are in a folder for each language."""
    sides = sorted({text.side for text in texts if text.file.argument != text.file.path})
    if len(sides) > 1 and all(map(_stated_side, sides)):
        raise InputError(
            f"no file of {sides[0]} has the name of one in {sides[1]}; give a text and its "
            "translation one name, or name the two files"
        )


def _list_unpaired(paths: list[Path]) -> None:
    if paths:
        more = f" and {len(paths) - MOST_LISTED} more" if len(paths) > MOST_LISTED else ""
        listed = ", ".join(map(str, paths[:MOST_LISTED]))
        log.warning("these have no partner of the same name: %s%s", listed, more)


def _as_group(name: str, texts: list[_Text]) -> list[InputFile]:
    """Name the files of one title by their sides, if those tell them apart."""
    has_sides = len({text.side for text in texts} - {""}) == len(texts)
    files = []
    for file, side, _, _, suffix in texts:
        of_side = next(filter(is_language_code, side.split("/")), None) if has_sides else None
        named = file._replace(group=name, name=side if has_sides else "")
        files.append(named._replace(language=suffix or of_side, has_namesake=True))
    return files
