"""Which files translate each other: those of one folder, or those of one name.

story/en.txt and story/de.txt are a group by their folder, and en/story.txt and de/story.txt by
their name. The reading that puts more files beside one in another language is taken.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations, islice
from pathlib import Path

from paraext.base.errors import InputError
from paraext.inputs.naming import InputFile, distinct_folders, split_language, stem_of
from paraext.text.language import check_language_code, is_language_code, primary_language
from paraext.text.tokens import compose_accents

log = logging.getLogger("paraext")
Groups = dict[str, list[InputFile]]
Detector = Callable[[InputFile], str | None]
ROLES = "source", "target", "src", "tgt", "trg", "original", "translation", "translated"
SAMPLE_GROUPS, SAMPLE_FILES = 6, 4  # That are read to tell their languages.
MOST_LISTED = 20


def pair_by_name(files: list[InputFile], detect: Detector) -> list[InputFile] | None:
    """Put the files of one name in a group, and leave out those with no partner.

    Returns None if the folders are the groups. `detect` reads a file, and gives its language.
    """
    texts = [file for file in files if file.is_one_text]
    sides = _sides_of(texts)
    by_folder = _grouped((file.group, file) for file in texts)
    across = _by_name_across_sides(texts, sides)
    readings = [by_folder, _by_name_within_folders(texts), across]
    if not any(_has_partners(groups) for groups in readings[1:]):
        _check_some_partner(texts, sides)
        return None

    @cache
    def language(file: InputFile) -> str | None:
        stated = _stated_side(stem_of(file.path), sides[file.path][0])
        return stated or detect(file)

    groups = max(readings, key=lambda groups: _share_across_languages(groups, language))
    if groups is by_folder:
        return None
    _list_unpaired([group[0].path for group in groups.values() if len(group) == 1])
    paired = [
        named
        for name, group in groups.items()
        if len(group) > 1
        for named in _as_group(name, group, sides)
    ]
    return [*paired, *(file for file in files if not file.is_one_text)]


def _sides_of(files: list[InputFile]) -> dict[Path, tuple[str, Path]]:
    """Find the folder that would hold each file's language, and the file's path below that.

    It is the folder that was named or, if that is the only one, a folder inside it.
    """
    roots = {
        file: file.path.parent if file.argument == file.path else file.argument for file in files
    }
    names = distinct_folders(set(roots.values()))
    sides = {}
    for file, root in roots.items():
        first, *rest = (below := file.path.relative_to(root)).parts
        is_inside = len(names) == 1 and rest
        sides[file.path] = (
            (compose_accents(first), Path(*rest)) if is_inside else (names[root], below)
        )
    return sides


def _grouped(named: Iterable[tuple[str, InputFile]]) -> Groups:
    """Group files by their names, whatever their case."""
    groups: dict[str, list[tuple[str, InputFile]]] = defaultdict(list)
    for name, file in named:
        groups[name.casefold()].append((name, file))
    return {
        max(name for name, _ in group): [file for _, file in group]
        for _, group in sorted(groups.items())
    }


def _by_name_within_folders(files: list[InputFile]) -> Groups:
    has_one_folder = len({file.group for file in files}) == 1
    titles = ((split_language(stem_of(file.path))[0], file) for file in files)
    return _grouped(
        (title if has_one_folder else f"{file.group}/{title}", file) for title, file in titles
    )


def _by_name_across_sides(files: list[InputFile], sides: dict[Path, tuple[str, Path]]) -> Groups:
    """Group files by their paths below their sides.

    An ending that another file's name has too is no language, as in how-to.txt.
    """
    whole = {
        file: compose_accents((sides[file.path][1].parent / stem_of(file.path)).as_posix())
        for file in files
    }
    uses = _grouped(
        (name, file) for file in files for name in {whole[file], split_language(whole[file])[0]}
    )
    shared = {name.casefold() for name, users in uses.items() if len(users) > 1}
    return _grouped(
        (name if name.casefold() in shared else split_language(name)[0], file)
        for file, name in whole.items()
    )


def _has_partners(groups: Groups) -> bool:
    return any(len(group) > 1 for group in groups.values())


def _stated_side(stem: str, side: str) -> str | None:
    """Return the language or the role that a file's name, or else its folder's, consists of."""
    for name in stem, *side.split("/"):
        if name.lower() in ROLES:
            return name.lower()
        if is_language_code(name):
            return primary_language(check_language_code(name))
    suffix = split_language(stem)[1]
    return suffix and primary_language(check_language_code(suffix))


def _share_across_languages(groups: Groups, language: Detector) -> float:
    """Estimate the share of pairs within groups that join two languages. It is -1 with no pairs."""
    sample = islice((group for group in groups.values() if len(group) > 1), SAMPLE_GROUPS)
    pairs = [
        {language(a), language(b)}
        for group in sample
        for a, b in combinations(sorted(group)[:SAMPLE_FILES], 2)
    ]
    return sum(len(pair - {None}) == 2 for pair in pairs) / len(pairs) if pairs else -1


def _check_some_partner(files: list[InputFile], sides: dict[Path, tuple[str, Path]]) -> None:
    """Refuse folders that are named for languages, where no name occurs in two."""
    names = sorted({sides[file.path][0] for file in files if file.argument != file.path})
    if len(names) > 1 and all(_stated_side("", name) for name in names):
        raise InputError(
            f"no file of {names[0]} has the name of one in {names[1]}; give a text and its "
            "translation one name, or name the two files"
        )


def _list_unpaired(paths: list[Path]) -> None:
    if paths:
        more = f" and {len(paths) - MOST_LISTED} more" if len(paths) > MOST_LISTED else ""
        listed = ", ".join(map(str, paths[:MOST_LISTED]))
        log.warning("left out, with no partner of the same name: %s%s", listed, more)


def _as_group(
    name: str, files: list[InputFile], sides: dict[Path, tuple[str, Path]]
) -> list[InputFile]:
    """Name the files of one title by their sides, or else as any files are named."""
    side_names = [sides[file.path][0] for file in files]
    has_sides = all(side_names) and len(set(side_names)) == len(files)
    named = []
    for file, side in zip(files, side_names, strict=True):
        stem = stem_of(file.path)
        suffix = split_language(stem)[1] if stem.casefold() != Path(name).name.casefold() else None
        code = (
            suffix or next(filter(is_language_code, side.split("/")), None) if has_sides else suffix
        )
        named.append(
            file._replace(
                group=name, name=side if has_sides else "", language=code, has_namesake=True
            )
        )
    return named
