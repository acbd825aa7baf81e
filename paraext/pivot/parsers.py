"""From sentences to constituency trees."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import SpacyParser
from paraext.parsing.stanza_models import StanzaPipeline
from paraext.pivot.constituency import UNNAMED, Node, over
from paraext.pivot.projection import project

TreeParser = Callable[[Sequence[Sentence]], list[Node]]


@lru_cache(maxsize=2)
def tree_parser(kind: Any, folder: Path | None) -> TreeParser:
    """`kind` is "spacy", "stanza" or a dependency parser. Every sentence must have a word."""
    if kind == "stanza":
        pipeline = StanzaPipeline(["pos", "constituency"], str(folder) if folder else None)
        return lambda sentences: [
            _from_stanza(own.constituency, count().__next__)
            for own in (pipeline(sentences).sentences if sentences else ())
        ]
    parser = kind if callable(kind) else SpacyParser()
    return lambda sentences: list(map(project, parser(sentences)))


def _from_stanza(tree: Any, position: Callable[[], int]) -> Node:
    if tree.is_preterminal():
        return Node(tree.label, (start := position()), start + 1)
    children = [_from_stanza(child, position) for child in tree.children]
    return over("" if tree.label in UNNAMED else tree.label, children)
