"""Documents that come parsed, as Universal Dependencies trees in CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import located, place, read_lines
from paraext.model.documents import Document
from paraext.parsing.ud import UD_RELATIONS, Word, from_ud
from paraext.trees import Parse

NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*))?\s*$")
TEXT = re.compile(r"#\s*text\s*=(.*)")
NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")  # A multi-word token, or an empty node.
HEAD = re.compile(r"[0-9]{1,9}")


class _Start(NamedTuple):
    where: str
    name: str | None


class _Tree(NamedTuple):
    where: str
    text: str
    tokens: list[str]
    parse: Parse


def read_conllu(path: Path, encoding: str) -> Iterator[tuple[str, str | None, Document]]:
    """Each document, after its place and its `# newdoc id`. One without an id is named ""."""
    start: _Start | None = None
    trees: list[_Tree] = []
    for item in chain(_items(path, encoding), [None]):
        if isinstance(item, _Tree):
            start = start or _Start(item.where, None)
            trees.append(item)
            continue
        if start:
            texts, parses = [tree.text for tree in trees], [tree.parse for tree in trees]
            tokens = {index: tree.tokens for index, tree in enumerate(trees)}
            yield start.where, start.name, Document(start.name or "", texts, None, tokens, parses)
        start, trees = item, []


def _items(path: Path, encoding: str) -> Iterator[_Start | _Tree]:
    text = ""
    words: list[Word] = []
    places: list[str] = []
    for number, line in enumerate(chain(read_lines(path, encoding), [""]), 1):
        where = place(path, number)
        if not line.strip():
            if words:
                yield _tree(text, words, places)
            text, words, places = "", [], []
        elif newdoc := NEWDOC.match(line):
            if words:
                raise InputError(f"{where}: expected a blank line before `# newdoc`")
            yield _Start(where, (newdoc[1] or "").strip() or None)
        elif given := TEXT.match(line):
            text = given[1].strip()
        elif not line.startswith("#"):
            with located(where):
                if word := _word(line, len(words) + 1):
                    words.append(word)
                    places.append(where)


def _word(line: str, expected: int) -> Word | None:
    columns = line.rstrip("\n").split("\t")
    if len(columns) != 10:
        raise InputError(f"expected 10 tab-separated columns, not {len(columns)}")
    index, form, lemma, upos, xpos, feats, head, deprel, _, _ = columns
    if NOT_A_WORD.fullmatch(index):
        return None
    if index != str(expected):
        raise InputError(f"expected word {expected} or a blank line, not the ID {index!r:.40}")
    if not form.strip():
        raise InputError("FORM is empty")
    if not HEAD.fullmatch(head):
        raise InputError(f"HEAD must be a word's ID or 0, not {head!r:.40}")
    if deprel.lower().partition(":")[0] not in UD_RELATIONS:
        raise InputError(f"{deprel!r:.40} is not a relation of Universal Dependencies v2")
    return Word(form, lemma or "_", upos or "_", xpos, feats, int(head) - 1, deprel.lower())


def _tree(text: str, words: list[Word], places: list[str]) -> _Tree:
    for word, where in zip(words, places, strict=True):
        if word.head >= len(words):
            raise InputError(f"{where}: HEAD is {word.head + 1}, but the last ID is {len(words)}")
    rooted = {-1}
    for index in range(len(words)):
        path = set()
        while index not in rooted:
            if index in path:
                raise InputError(f"{places[index]}: the heads form a cycle through this word")
            path.add(index)
            index = words[index].head
        rooted |= path
    tokens = [word.form for word in words]
    return _Tree(
        places[0], text if _holds(text, tokens) else " ".join(tokens), tokens, from_ud(words)
    )


def _holds(text: str, tokens: list[str]) -> bool:
    end = 0
    for token in tokens:
        if (start := text.find(token, end)) < 0:
            return False
        end = start + len(token)
    return True
