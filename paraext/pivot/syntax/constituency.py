"""Constituency trees, and reading them from Penn Treebank brackets."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import located, place, read_lines

WORD = r"[^\s()]+"
TOKEN = re.compile(f"[()]|{WORD}")
DEEPEST = 210  # Trees are walked, and sent to workers, by recursion.
FUNCTION_TAGS = re.compile(r"(?<=\w)[-=|].+")
UNESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
UNNAMED = "", "ROOT", "TOP", "S1"


class Node(NamedTuple):
    """A word's node has its tag as label, and no children. A label may be empty at the top."""

    label: str
    start: int
    end: int
    children: Sequence["Node"] = ()


class Tree(NamedTuple):
    words: list[str]
    top: Node


def over(label: str, children: Sequence[Node]) -> Node:
    return Node(label, children[0].start, children[-1].end, children)


def tags_of(node: Node) -> list[str]:
    return [tag for child in node.children for tag in tags_of(child)] or [node.label]


def from_brackets(text: str) -> Tree:
    """Without traces, the nodes that held nothing else, and function tags.

    >>> words, top = from_brackets("( (S (NP-SBJ (-NONE- *)) (VP-1 (VB Go))))")
    >>> words, top.children[0].children[0].label
    (['Go'], 'VP')
    """
    import nltk

    words: list[str] = []

    def node(tree: nltk.Tree) -> Node | None:
        label = "" if tree.label() in UNNAMED else FUNCTION_TAGS.sub("", tree.label())
        if bare := [child for child in tree if isinstance(child, str)]:
            if len(tree) > 1:
                raise InputError(f"the word {bare[0]!r} needs brackets and a tag of its own")
            if label == "-NONE-":
                return None
            words.append(UNESCAPED.get(bare[0], re.sub(r"\\(?=[/*])", "", bare[0])))
            return Node(label, len(words) - 1, len(words))
        children = list(filter(None, map(node, tree)))
        return over(label, children) if children else None

    top = node(nltk.Tree.fromstring(text, node_pattern=WORD, leaf_pattern=WORD))
    return Tree(words, top or Node("", 0, 0))


def read_trees(path: Path, encoding: str) -> Iterator[tuple[str, Tree]]:
    """Each tree, on one line or several, with the place where it starts."""
    tokens: list[str] = []
    depth, where = 0, ""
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
                with located(where):
                    tree = from_brackets(" ".join(tokens))
                yield where, tree
                tokens = []
    if depth:
        raise InputError(f"{where}: this tree's brackets are never closed")
