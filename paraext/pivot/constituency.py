"""Constituency trees, and reading them from Penn Treebank brackets."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paraext.errors import InputError
from paraext.files import located, place, read_lines

TOKEN = re.compile(r"[()]|[^\s()]+")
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


def from_brackets(tokens: Sequence[str]) -> Tree:
    """Without traces, the nodes that held nothing else, and function tags.

    >>> words, top = from_brackets(TOKEN.findall("( (S (NP-SBJ (-NONE- *)) (VP-1 (VB Go))))"))
    >>> words, top.children[0].children[0].label
    (['Go'], 'VP')
    """
    words: list[str] = []
    stack: list[tuple[str, list[Node]]] = [("", [])]
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "(":
            stack.append(("" if after in "()" else after, []))
        elif token == ")":
            label, children = stack.pop()
            label = "" if label in UNNAMED else FUNCTION_TAGS.sub("", label)
            if children:
                word = not children[0].label and not children[0].children
                stack[-1][1].append(
                    children[0]._replace(label=label) if word else over(label, children)
                )
        elif before != "(":
            if stack[-1][1] or after != ")":
                raise InputError(f"the word {token!r} needs brackets and a tag of its own")
            if stack[-1][0] != "-NONE-":
                words.append(UNESCAPED.get(token, re.sub(r"\\(?=[/*])", "", token)))
                stack[-1][1].append(Node("", len(words) - 1, len(words)))
    return Tree(words, next(iter(stack[0][1]), Node("", 0, 0)))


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
            if not depth:
                with located(where):
                    tree = from_brackets(tokens)
                yield where, tree
                tokens = []
    if depth:
        raise InputError(f"{where}: this tree's brackets are never closed")
