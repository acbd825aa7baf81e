r"""The syntactic labels of a span.

A simple label is that of a node that covers the span exactly. A complex one names a larger node
and what the span lacks of it: children on the left after \, and on the right after /. A child
that is partly covered nests in brackets, on the left if it lacks anything there.
"""

from paraext.files.reading import Record
from paraext.pivot.syntax.constituency import Node

OUTWARD = 3  # Complex labels for a span. Those further out are too specific to meet again.


def labels_of(top: Node, start: int, end: int, *, complex_too: bool) -> list[str]:
    """From the innermost outward."""
    path = [top]
    while inner := [c for c in path[-1].children if c.start <= start and end <= c.end]:
        path.append(inner[0])
    found: list[str] = []
    outward, known = OUTWARD * complex_too, None
    for node in reversed(path):
        if node.end - node.start == end - start:
            found.append(node.label)
        elif outward and node.label:
            label = _incomplete(node, start, end, known)
            found.append(label)
            outward, known = outward - 1, (node, label)
        else:
            break
    return list(dict.fromkeys(filter(None, found)))


def labels_in(about: Record, top: Node, start: int, end: int) -> list[str]:
    """Those that a table with this `about` may have for the span."""
    labels = labels_of(top, start, end, complex_too=about["settings"]["labels"] == "complex")
    if labels and any("run" in corpus for corpus in about["corpora"]):
        # A fragment may leave out the end of its phrase, or a determiner.
        labels.append(labels[0].replace("\\", "/").partition("/")[0])
    return list(dict.fromkeys(labels))


def _incomplete(node: Node, start: int, end: int, known: tuple[Node, str] | None) -> str:
    left, right = [], []
    for child in node.children:
        if child.end <= start:
            left.append(child.label)
        elif child.start >= end:
            right.append(child.label)
        elif child.start < start or end < child.end:
            own = known[1] if known and known[0] is child else _incomplete(child, start, end, None)
            (left if child.start < start else right).append(f"({own})")
    return node.label + "\\" * bool(left) + " ".join(left) + "/" * bool(right) + " ".join(right)
