"""Documents that come parsed, as Universal Dependencies trees in CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import locate_errors, place, read_lines
from paraext.model.documents import Document
from paraext.parsing.ud import UD_RELATIONS, Word, from_ud
from paraext.trees import Parse

NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*))?\s*$")
TEXT = re.compile(r"#\s*text\s*=(.*)")
NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")  # A multi-word token, or an empty node.
HEAD = re.compile(r"[0-9]{1,9}")


class _DocumentStart(NamedTuple):
    """The start of a document, with its `# newdoc id` if it has one."""

    where: str
    name: str | None


class _Tree(NamedTuple):
    where: str
    text: str
    tokens: list[str]
    parse: Parse


def read_conllu(path: Path, encoding: str) -> Iterator[tuple[str, str | None, Document]]:
    """Yield each document, after its place and its `# newdoc id`. One without an id is named ""."""
    start: _DocumentStart | None = None
    trees: list[_Tree] = []
    for item in chain(_read_items(path, encoding), [None]):
        if isinstance(item, _Tree):
            start = start or _DocumentStart(item.where, None)
            trees.append(item)
            continue
        if start:
            texts = [tree.text for tree in trees]
            parses = [tree.parse for tree in trees]
            tokens = {index: tree.tokens for index, tree in enumerate(trees)}
            yield start.where, start.name, Document(start.name or "", texts, None, tokens, parses)
        start = item
        trees = []


def _read_items(path: Path, encoding: str) -> Iterator[_DocumentStart | _Tree]:
    """Yield the starts of documents and the sentences' trees, in the file's order."""
    text = ""
    words: list[Word] = []
    places: list[str] = []
    for number, line in enumerate(chain(read_lines(path, encoding), [""]), 1):
        where = place(path, number)
        if not line.strip():
            if words:
                yield _build_tree(text, words, places)
            text = ""
            words = []
            places = []
        elif newdoc := NEWDOC.match(line):
            if words:
                raise InputError(f"{where}: expected a blank line before `# newdoc`")
            yield _DocumentStart(where, (newdoc[1] or "").strip() or None)
        elif text_comment := TEXT.match(line):
            text = text_comment[1].strip()
        elif not line.startswith("#"):
            with locate_errors(where):
                if word := _parse_word(line, len(words) + 1):
                    words.append(word)
                    places.append(where)


def _parse_word(line: str, expected_id: int) -> Word | None:
    """Parse a word's line. Return None for a multi-word token or an empty node."""
    columns = line.rstrip("\n").split("\t")
    if len(columns) != 10:
        raise InputError(f"expected 10 tab-separated columns, not {len(columns)}")
    index, form, lemma, upos, xpos, feats, head, deprel = columns[:8]
    if NOT_A_WORD.fullmatch(index):
        return None
    if index != str(expected_id):
        raise InputError(f"expected word {expected_id} or a blank line, not the ID {index!r:.40}")
    if not form.strip():
        raise InputError("FORM is empty")
    if not HEAD.fullmatch(head):
        raise InputError(f"HEAD must be a word's ID or 0, not {head!r:.40}")
    if deprel.lower().partition(":")[0] not in UD_RELATIONS:
        raise InputError(f"{deprel!r:.40} is not a relation of Universal Dependencies v2")
    return Word(form, lemma or "_", upos or "_", xpos, feats, int(head) - 1, deprel.lower())


def _build_tree(text: str, words: list[Word], places: list[str]) -> _Tree:
    """Check that the heads form a forest, and build the sentence's parse."""
    for word, where in zip(words, places, strict=True):
        if word.head >= len(words):
            raise InputError(f"{where}: HEAD is {word.head + 1}, but the last ID is {len(words)}")
    rooted = {-1}
    for index in range(len(words)):
        visited = set()
        while index not in rooted:
            if index in visited:
                raise InputError(f"{places[index]}: the heads form a cycle through this word")
            visited.add(index)
            index = words[index].head
        rooted |= visited
    tokens = [word.form for word in words]
    if not _holds_tokens(text, tokens):
        text = " ".join(tokens)
    return _Tree(places[0], text, tokens, from_ud(words))


def _holds_tokens(text: str, tokens: list[str]) -> bool:
    """Tell whether the text holds the tokens, in order."""
    end = 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            return False
        end = start + len(token)
    return True
