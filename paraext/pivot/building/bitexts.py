"""Reading and checking parallel corpora, in batches of lines."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from paraext.base.errors import InputError
from paraext.files.reading import digest, place
from paraext.pivot.syntax.constituency import Tree, read_trees
from paraext.text.tokens import plain
from paraext.words.bitext import parallel_lines

T = TypeVar("T")
BATCH = 2000
LINK = re.compile(r"([0-9]{1,9})[-p?]([0-9]{1,9})(?::[0-9.]+)?")
UNCOMPARED = re.compile(r"[\s\"'`]")
Name = str | os.PathLike[str]
Links = list[tuple[int, int]]


class Bitext(NamedTuple):
    """Two line-parallel files, and perhaps their Pharaoh links and the English side's trees."""

    english: Name
    foreign: Name
    links: Name | None = None
    trees: Name | None = None


class Side(NamedTuple):
    """An English text and the corpora that share it. Given links count words between spaces."""

    english: Path
    trees: Path | None
    foreign: list[Path]
    links: list[Path]

    @property
    def contents(self) -> list[str]:
        paths = self.english, self.trees, *self.foreign, *self.links
        return [content(path) if path else "" for path in paths]


class Line(NamedTuple):
    english: str
    tree: Tree | None
    foreign: tuple[str, ...]
    links: list[Links]


def sides_of(bitexts: list[Bitext]) -> list[Side]:
    """In an order that follows from the files' contents."""
    for path in (Path(name) for bitext in bitexts for name in bitext if name):
        if not path.is_file():
            raise InputError(f"{path}: no such file")
    keyed = [((content(b.english), bool(b.links)), content(b.foreign), b) for b in bitexts]
    sides: dict[tuple[str, bool], Side] = {}
    for key, _, (english, foreign, links, trees) in sorted(keyed, key=lambda own: own[:2]):
        side = sides.setdefault(key, Side(Path(english), None, [], []))
        side.foreign.append(Path(foreign))
        side.links.extend([Path(links)] if links else [])
        if trees:
            sides[key] = side._replace(trees=Path(trees))
    return list(sides.values())


def content(name: Name) -> str:
    return digest(Path(name)).rpartition(" ")[2]


def batches(items: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(items, BATCH)):
        yield batch


def read_side(side: Side, encoding: str) -> Iterator[Line]:
    trees = read_trees(side.trees, encoding) if side.trees else iter(())
    waiting, count = next(trees, None), len(side.foreign)
    paths = [side.english, *side.foreign, *side.links]
    for number, (english, *rest) in enumerate(parallel_lines(paths, encoding), 1):
        tree = None
        if side.trees and (english.strip() or (waiting and not waiting[1].words)):
            tree = _matched(waiting, side, number, english)
            waiting = next(trees, None)
        links = [
            _links(place(path, number), line, english, foreign)
            for path, line, foreign in zip(side.links, rest[count:], rest, strict=False)
        ]
        yield Line(english, tree, tuple(rest[:count]), links)
    if waiting:
        raise InputError(f"{waiting[0]}: this tree has no sentence in {side.english}")


def _matched(found: tuple[str, Tree] | None, side: Side, number: int, english: str) -> Tree:
    """A tree without words stands for a sentence that could not be parsed."""
    sentence = place(side.english, number)
    if not found:
        raise InputError(f"{sentence}: {side.trees} has no tree left for this sentence")
    where, tree = found
    if tree.words and _letters("".join(tree.words)) != _letters(english):
        raise InputError(
            f"{where}: the tree's words are not those of {sentence}: {english.strip():.50}"
        )
    if tree.words and side.links and len(tree.words) != len(english.split()):
        raise InputError(
            f"{where}: the tree has {len(tree.words)} words and {sentence} has "
            f"{len(english.split())}; with links, the line must be split as the tree is"
        )
    return tree


def _letters(text: str) -> str:
    text = re.sub("-[LR][RSC]B-|[][(){}]", "", text)
    return UNCOMPARED.sub("", plain(text)).lower()


def _links(where: str, line: str, english: str, foreign: str) -> Links:
    sizes, links = (len(english.split()), len(foreign.split())), []
    for item in line.split():
        if not (match := LINK.fullmatch(item)):
            raise InputError(f"{where}: expected links such as 0-1, not {item!r:.30}")
        if int(match[1]) >= sizes[0] or int(match[2]) >= sizes[1]:
            raise InputError(
                f"{where}: link {item} is out of range for {sizes[0]} English and {sizes[1]} "
                "foreign words; links count from 0, English first"
            )
        links.append((int(match[1]), int(match[2])))
    return links
