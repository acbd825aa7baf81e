"""Reading and checking parallel corpora, in batches of lines."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from paraext.base.errors import InputError
from paraext.files.reading import digest, place
from paraext.pivot.options import PathName
from paraext.pivot.syntax.constituency import Tree, read_trees
from paraext.text.tokens import plain
from paraext.words.bitext import parallel_lines

T = TypeVar("T")
BATCH_SIZE = 2000
LINK = re.compile(r"([0-9]{1,9})[-p?]([0-9]{1,9})(?::[0-9.]+)?")
SPACES_AND_QUOTES = re.compile(r"[\s\"'`]")
Links = list[tuple[int, int]]


class Bitext(NamedTuple):
    """Two line-parallel files, and perhaps their Pharaoh links and the English side's trees."""

    english: PathName
    foreign: PathName
    links: PathName | None = None
    trees: PathName | None = None


class EnglishSide(NamedTuple):
    """An English text and the corpora that share it. Given links count words between spaces."""

    english: Path
    trees: Path | None
    foreign: list[Path]
    links: list[Path]

    @property
    def content_hashes(self) -> list[str]:
        paths = self.english, self.trees, *self.foreign, *self.links
        return [content_hash(path) if path else "" for path in paths]


class Line(NamedTuple):
    """An English line, with its translation and any given links in each corpus."""

    english: str
    tree: Tree | None
    foreign: tuple[str, ...]
    links: list[Links]


def english_sides(bitexts: list[Bitext]) -> list[EnglishSide]:
    """Gather the bitexts by their English text, in an order that follows from their contents."""
    for path in (Path(name) for bitext in bitexts for name in bitext if name):
        if not path.is_file():
            raise InputError(f"{path}: no such file")
    keyed = [
        ((content_hash(bitext.english), bool(bitext.links)), content_hash(bitext.foreign), bitext)
        for bitext in bitexts
    ]
    sides: dict[tuple[str, bool], EnglishSide] = {}
    for key, _, (english, foreign, links, trees) in sorted(keyed, key=lambda item: item[:2]):
        side = sides.setdefault(key, EnglishSide(Path(english), None, [], []))
        side.foreign.append(Path(foreign))
        if links:
            side.links.append(Path(links))
        if trees:
            sides[key] = side._replace(trees=Path(trees))
    return list(sides.values())


def content_hash(name: PathName) -> str:
    return digest(Path(name)).rpartition(" ")[2]


def batches(items: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(items, BATCH_SIZE)):
        yield batch


def read_side(side: EnglishSide, encoding: str) -> Iterator[Line]:
    """Yield the lines of a side's files, checking their trees and links."""
    trees = read_trees(side.trees, encoding) if side.trees else iter(())
    next_tree = next(trees, None)
    corpora = len(side.foreign)
    paths = [side.english, *side.foreign, *side.links]
    for number, (english, *columns) in enumerate(parallel_lines(paths, encoding), 1):
        translations, link_lines = columns[:corpora], columns[corpora:]
        tree = None
        if side.trees and (english.strip() or (next_tree and not next_tree[1].words)):
            tree = _check_tree(next_tree, side, number, english)
            next_tree = next(trees, None)
        links = [
            _parse_links(place(path, number), line, english, foreign)
            for path, line, foreign in zip(side.links, link_lines, translations, strict=False)
        ]
        yield Line(english, tree, tuple(translations), links)
    if next_tree:
        raise InputError(f"{next_tree[0]}: this tree has no sentence in {side.english}")


def _check_tree(
    next_tree: tuple[str, Tree] | None, side: EnglishSide, number: int, english: str
) -> Tree:
    """Return the next tree, if its words are those of the English line.

    A tree without words stands for a sentence that could not be parsed.
    """
    sentence = place(side.english, number)
    if not next_tree:
        raise InputError(f"{sentence}: {side.trees} has no tree left for this sentence")
    where, tree = next_tree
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
    """Drop what a treebank may spell otherwise: brackets, quotes, spaces and case."""
    text = re.sub("-[LR][RSC]B-|[][(){}]", "", text)
    return SPACES_AND_QUOTES.sub("", plain(text)).lower()


def _parse_links(where: str, line: str, english: str, foreign: str) -> Links:
    english_words, foreign_words = len(english.split()), len(foreign.split())
    links = []
    for item in line.split():
        if not (match := LINK.fullmatch(item)):
            raise InputError(f"{where}: expected links such as 0-1, not {item!r:.30}")
        if int(match[1]) >= english_words or int(match[2]) >= foreign_words:
            raise InputError(
                f"{where}: link {item} is out of range for {english_words} English and "
                f"{foreign_words} foreign words; links count from 0, English first"
            )
        links.append((int(match[1]), int(match[2])))
    return links
