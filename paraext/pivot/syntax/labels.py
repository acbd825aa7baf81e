r"""The syntactic labels of a span.

A simple label is that of a node that covers the span exactly. A complex one names a larger node
and what the span lacks of it: children on the left after \, and on the right after /. A child
that is partly covered nests in brackets, on the left if it lacks anything there.
"""

from paraext.files.reading import Record
from paraext.pivot.syntax.constituency import Node

MAX_COMPLEX_LABELS = 3  # For one span. Those further out are too specific to meet again.


def labels_of(top: Node, start: int, end: int, *, complex_too: bool) -> list[str]:
    """List the span's labels, from the innermost outward."""
    path = [top]
    while inner := [c for c in path[-1].children if c.start <= start and end <= c.end]:
        path.append(inner[0])
    labels: list[str] = []
    complex_left = MAX_COMPLEX_LABELS if complex_too else 0
    previous: tuple[Node, str] | None = None
    for node in reversed(path):
        if node.end - node.start == end - start:
            labels.append(node.label)
        elif complex_left and node.label:
            label = _complex_label(node, start, end, previous)
            labels.append(label)
            complex_left -= 1
            previous = node, label
        else:
            break
    return list(dict.fromkeys(filter(None, labels)))


def table_labels(about: Record, top: Node, start: int, end: int) -> list[str]:
    """List the labels that a table with this `about` may have for the span."""
    labels = labels_of(top, start, end, complex_too=about["settings"]["labels"] == "complex")
    if labels and any("run" in corpus for corpus in about["corpora"]):
        # A fragment may leave out the end of its phrase, or a determiner.
        labels.append(labels[0].replace("\\", "/").partition("/")[0])
    return list(dict.fromkeys(labels))


def _complex_label(node: Node, start: int, end: int, previous: tuple[Node, str] | None) -> str:
    """Name the node and what the span lacks of it. `previous` saves labelling a child again."""
    left, right = [], []
    for child in node.children:
        if child.end <= start:
            left.append(child.label)
        elif child.start >= end:
            right.append(child.label)
        elif child.start < start or end < child.end:
            if previous and previous[0] is child:
                nested = previous[1]
            else:
                nested = _complex_label(child, start, end, None)
            side = left if child.start < start else right
            side.append(f"({nested})")
    label = node.label
    if left:
        label += "\\" + " ".join(left)
    if right:
        label += "/" + " ".join(right)
    return label
