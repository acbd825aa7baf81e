"""From sentences to constituency trees."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from paraext.model.sentences import Sentence
from paraext.network.reading import builtin_network
from paraext.parsing.spacy_parser import load_english_parser
from paraext.parsing.stanza_models import StanzaPipeline
from paraext.pivot.syntax.constituency import ROOT_LABELS, Node, parent_of
from paraext.pivot.syntax.projection import project

TreeParser = Callable[[Sequence[Sentence]], list[Node]]


@lru_cache(maxsize=2)
def tree_parser(kind: Any, folder: Path | None) -> TreeParser:
    """Load the parser that `kind` names, or wrap a dependency parser. No sentence may be empty."""
    if kind == "stanza":
        pipeline = StanzaPipeline(["pos", "constituency"], str(folder) if folder else None)
        return lambda sentences: [
            _from_stanza(parse.constituency, count().__next__)
            for parse in (pipeline(sentences).sentences if sentences else ())
        ]
    parser = kind
    if not callable(kind):
        parser = load_english_parser() if kind == "spacy" else builtin_network()
    return lambda sentences: list(map(project, parser(sentences)))


def _from_stanza(tree: Any, next_position: Callable[[], int]) -> Node:
    if tree.is_preterminal():
        start = next_position()
        return Node(tree.label, start, start + 1)
    children = [_from_stanza(child, next_position) for child in tree.children]
    return parent_of("" if tree.label in ROOT_LABELS else tree.label, children)
