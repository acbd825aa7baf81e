"""Constituency trees, and reading them from Penn Treebank brackets."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import locate_errors, place, read_lines

WORD = r"[^\s()]+"
TOKEN = re.compile(f"[()]|{WORD}")
DEEPEST = 210  # Trees are walked, and sent to workers, by recursion.
FUNCTION_TAGS = re.compile(r"(?<=\w)[-=|].+")
UNESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ROOT_LABELS = "", "ROOT", "TOP", "S1"


class Node(NamedTuple):
    """A constituent over the words from `start` to before `end`.

    A word's node has its tag as label, and no children. A label may be empty at the top.
    """

    label: str
    start: int
    end: int
    children: Sequence["Node"] = ()


class Tree(NamedTuple):
    """A sentence's words, and the node over all of them."""

    words: list[str]
    top: Node


def parent_of(label: str, children: Sequence[Node]) -> Node:
    """Make a node over adjacent children."""
    return Node(label, children[0].start, children[-1].end, children)


def tags_of(node: Node) -> list[str]:
    """List the tags of the words under a node."""
    return [tag for child in node.children for tag in tags_of(child)] or [node.label]


def from_brackets(text: str) -> Tree:
    """Parse a bracketed tree, dropping traces, nodes that held nothing else, and function tags.

    >>> words, top = from_brackets("( (S (NP-SBJ (-NONE- *)) (VP-1 (VB Go))))")
    >>> words, top.children[0].children[0].label
    (['Go'], 'VP')
    """
    import nltk

    words: list[str] = []

    def convert(tree: nltk.Tree) -> Node | None:
        label = "" if tree.label() in ROOT_LABELS else FUNCTION_TAGS.sub("", tree.label())
        leaves = [child for child in tree if isinstance(child, str)]
        if leaves:
            if len(tree) > 1:
                raise InputError(f"the word {leaves[0]!r} needs brackets and a tag of its own")
            if label == "-NONE-":
                return None
            words.append(UNESCAPED.get(leaves[0], re.sub(r"\\(?=[/*])", "", leaves[0])))
            return Node(label, len(words) - 1, len(words))
        children = list(filter(None, map(convert, tree)))
        return parent_of(label, children) if children else None

    top = convert(nltk.Tree.fromstring(text, node_pattern=WORD, leaf_pattern=WORD))
    return Tree(words, top or Node("", 0, 0))


def read_trees(path: Path, encoding: str) -> Iterator[tuple[str, Tree]]:
    """Yield each tree, on one line or several, after the place where it starts."""
    tokens: list[str] = []
    depth = 0
    where = ""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not depth and line.startswith(("*x*", "#", ";")):
            continue
        for token in TOKEN.findall(line):
            if not depth:
                where = place(path, number)
                if token != "(":
                    raise InputError(f"{where}: expected a tree in brackets, not {token!r}")
            tokens.append(token)
            depth += (token == "(") - (token == ")")
            if depth > DEEPEST:
                raise InputError(f"{where}: a tree may be at most {DEEPEST} brackets deep")
            if not depth:
                with locate_errors(where):
                    tree = from_brackets(" ".join(tokens))
                yield where, tree
                tokens = []
    if depth:
        raise InputError(f"{where}: this tree's brackets are never closed")
