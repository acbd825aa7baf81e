"""Penn-like constituents, projected from a dependency parse."""

from paraext.pivot.syntax.constituency import Node, over
from paraext.trees import Parse

NOMINAL = frozenset(["NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X"])
ARGUMENTS = frozenset(["nsubj", "obj", "iobj", "pobj", "expl", "appos"])
# A word with one of these relations, and no dependents, is no phrase of its own.
BARE = frozenset(
    "det amod compound nummod aux neg mark cc case punct poss prt".split()  # noqa: SIM905
)
Dependent = tuple[str, Node]


def project(parse: Parse) -> Node:
    heads = _projective(parse.heads)
    below: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # Those of -1 are the roots.
    for word, head in enumerate(heads):
        below[head].append(word)
    order = list(below[-1])
    for word in order:
        order += below[word]
    nodes: dict[int, Node] = {}
    for word in reversed(order):
        left = [(parse.relations[k], nodes[k]) for k in below[word] if k < word]
        right = [(parse.relations[k], nodes[k]) for k in below[word] if k > word]
        nodes[word] = _phrase(parse, word, left, right)
    return over("", [nodes[root] for root in below[-1]]) if heads else Node("", 0, 0)


def _projective(given: list[int]) -> list[int]:
    """A word whose arc crosses others moves up, until every subtree is one span."""
    heads, moved = list(given), True
    while moved:
        moved = False
        for word, head in enumerate(heads):
            between = range(min(word, head) + 1, max(word, head))
            if head >= 0 and any(
                not between.start - 1 <= heads[k] <= between.stop for k in between
            ):
                heads[word], moved = heads[head], True
    return heads


def _phrase(parse: Parse, word: int, left: list[Dependent], right: list[Dependent]) -> Node:
    relation, pos = parse.relations[word], parse.pos[word]
    node = Node(parse.tags[word], word, word + 1)
    if not (left or right) and relation in BARE:
        return node
    right, joined, closing = _split(right)
    if pos in ("VERB", "AUX") and relation not in ("amod", "prep"):
        return _clause(node, relation, left, right, joined, closing)
    if relation == "prep" or pos == "ADP":
        node = over("PP", [*_nodes(left), node, *_nodes(right)])
    elif pos in NOMINAL or relation in ARGUMENTS:
        own = _leading(right, "case", "nummod")
        label = "WHNP" if node.label.startswith("W") else "NP"
        node = over(label, [*_nodes(left), node, *_nodes(right[:own])])
        if right[own:]:
            node = over("NP", [node, *_nodes(right[own:])])
    else:
        label = "WHADVP" if node.label == "WRB" else "ADVP" if pos == "ADV" else "ADJP"
        node = over(label, [*_nodes(left), node, *_nodes(right)])
    return over(node.label, [node, *joined, *closing]) if joined or closing else node


def _split(right: list[Dependent]) -> tuple[list[Dependent], list[Node], list[Node]]:
    """Into the head's own dependents, its conjuncts, and closing punctuation."""
    end = len(right) - _leading(right[::-1], "punct")
    own = next((k for k, (role, _) in enumerate(right[:end]) if role in ("cc", "conj")), end)
    own -= _leading(right[:own][::-1], "punct")
    return right[:own], _nodes(right[own:end]), _nodes(right[end:])


def _clause(
    verb: Node,
    relation: str,
    left: list[Dependent],
    right: list[Dependent],
    joined: list[Node],
    closing: list[Node],
) -> Node:
    node = over("VP", [verb, *_nodes(right)])
    subject = any(role in ("nsubj", "csubj", "expl") for role, _ in left)
    inner = _leading(left[::-1], "aux", "neg", "advmod")
    pending: list[Node] = []
    for role, dependent in left[::-1][:inner]:
        pending.insert(0, dependent)
        if role == "aux":
            node, pending = over("VP", [*pending, node]), []
    if joined and joined[-1].label == "VP":
        node, joined = over("VP", [node, *joined]), []
    before = [*_nodes(left[: len(left) - inner]), *pending]
    opens = bool(before) and (left[0][0] == "mark" or before[0].label.startswith("WH"))
    if subject or opens or relation in ("xcomp", "advcl", "pobj", "csubj", "root"):
        node = over("S", [*before[opens:], node, *([] if joined or opens else closing)])
        closing = closing if joined or opens else []
    elif before:
        node = over("VP", [*before, node])
    if joined:
        node = over(node.label, [node, *joined])
    if opens or (subject and relation in ("ccomp", "relcl")):
        return over("SBAR", [*before[:opens], node, *closing])
    return over(node.label, [node, *closing]) if closing else node


def _leading(dependents: list[Dependent], *relations: str) -> int:
    return next((k for k, own in enumerate(dependents) if own[0] not in relations), len(dependents))


def _nodes(dependents: list[Dependent]) -> list[Node]:
    return [node for _, node in dependents]
