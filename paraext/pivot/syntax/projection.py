"""Penn-like constituents, projected from a dependency parse."""

from paraext.pivot.syntax.constituency import Node, parent_of
from paraext.trees import NOMINAL, VERBAL, Parse

NP_HEADS = NOMINAL | {"X"}
ARGUMENTS = frozenset(["nsubj", "obj", "iobj", "pobj", "expl", "appos"])
# A word with one of these relations, and no dependents, is no phrase of its own.
BARE = frozenset(
    "det amod compound nummod aux neg mark cc case punct poss prt".split()  # noqa: SIM905
)
Dependent = tuple[str, Node]


def project(parse: Parse) -> Node:
    """Build the tree of a dependency parse, under a top node with an empty label."""
    heads = _make_projective(parse.heads)
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # Those of -1 are the roots.
    for word, head in enumerate(heads):
        dependents[head].append(word)
    order = list(dependents[-1])
    for word in order:
        order += dependents[word]
    nodes: dict[int, Node] = {}
    for word in reversed(order):
        left = [(parse.relations[k], nodes[k]) for k in dependents[word] if k < word]
        right = [(parse.relations[k], nodes[k]) for k in dependents[word] if k > word]
        nodes[word] = _phrase(parse, word, left, right)
    return parent_of("", [nodes[root] for root in dependents[-1]]) if heads else Node("", 0, 0)


def _make_projective(original: list[int]) -> list[int]:
    """Move up each word whose arc crosses others, until every subtree is one span."""
    heads = list(original)
    moved = True
    while moved:
        moved = False
        for word, head in enumerate(heads):
            between = range(min(word, head) + 1, max(word, head))
            if head >= 0 and any(
                not between.start - 1 <= heads[k] <= between.stop for k in between
            ):
                heads[word] = heads[head]
                moved = True
    return heads


def _phrase(parse: Parse, word: int, left: list[Dependent], right: list[Dependent]) -> Node:
    """Build the largest constituent that a word heads."""
    relation, pos = parse.relations[word], parse.pos[word]
    node = Node(parse.tags[word], word, word + 1)
    if not (left or right) and relation in BARE:
        return node
    right, conjuncts, closing = _split_right(right)
    if pos in VERBAL and relation not in ("amod", "prep"):
        return _clause(node, relation, left, right, conjuncts, closing)
    if relation == "prep" or pos == "ADP":
        node = parent_of("PP", [*_nodes(left), node, *_nodes(right)])
    elif pos in NP_HEADS or relation in ARGUMENTS:
        attached = _count_leading(right, "case", "nummod")
        label = "WHNP" if node.label.startswith("W") else "NP"
        node = parent_of(label, [*_nodes(left), node, *_nodes(right[:attached])])
        if right[attached:]:
            node = parent_of("NP", [node, *_nodes(right[attached:])])
    elif node.label == "WRB":
        node = parent_of("WHADVP", [*_nodes(left), node, *_nodes(right)])
    else:
        label = "ADVP" if pos == "ADV" else "ADJP"
        node = parent_of(label, [*_nodes(left), node, *_nodes(right)])
    return parent_of(node.label, [node, *conjuncts, *closing]) if conjuncts or closing else node


def _split_right(right: list[Dependent]) -> tuple[list[Dependent], list[Node], list[Node]]:
    """Split what follows a head into its own dependents, conjuncts and closing punctuation."""
    end = len(right) - _count_leading(right[::-1], "punct")
    start = next((k for k, (role, _) in enumerate(right[:end]) if role in ("cc", "conj")), end)
    start -= _count_leading(right[:start][::-1], "punct")
    return right[:start], _nodes(right[start:end]), _nodes(right[end:])


def _clause(
    verb: Node,
    relation: str,
    left: list[Dependent],
    right: list[Dependent],
    conjuncts: list[Node],
    closing: list[Node],
) -> Node:
    """Build a verb's VP, with one more for each auxiliary, and any S and SBAR above."""
    node = parent_of("VP", [verb, *_nodes(right)])
    has_subject = any(role in ("nsubj", "csubj", "expl") for role, _ in left)
    in_verb_group = _count_leading(left[::-1], "aux", "neg", "advmod")
    pending: list[Node] = []
    for role, dependent in left[::-1][:in_verb_group]:
        pending.insert(0, dependent)
        if role == "aux":
            node = parent_of("VP", [*pending, node])
            pending = []
    if conjuncts and conjuncts[-1].label == "VP":
        node = parent_of("VP", [node, *conjuncts])
        conjuncts = []
    before = [*_nodes(left[: len(left) - in_verb_group]), *pending]
    # A subordinating conjunction or a wh-phrase stands outside the S, in an SBAR.
    has_opener = bool(before) and (left[0][0] == "mark" or before[0].label.startswith("WH"))
    opener = before[:1] if has_opener else []
    if has_subject or opener or relation in ("xcomp", "advcl", "pobj", "csubj", "root"):
        children = [*before[len(opener) :], node]
        if not (conjuncts or opener):
            children += closing
            closing = []
        node = parent_of("S", children)
    elif before:
        node = parent_of("VP", [*before, node])
    if conjuncts:
        node = parent_of(node.label, [node, *conjuncts])
    if opener or (has_subject and relation in ("ccomp", "relcl")):
        return parent_of("SBAR", [*opener, node, *closing])
    return parent_of(node.label, [node, *closing]) if closing else node


def _count_leading(dependents: list[Dependent], *relations: str) -> int:
    """Count the dependents at the start that have one of these relations."""
    return next(
        (k for k, (role, _) in enumerate(dependents) if role not in relations), len(dependents)
    )


def _nodes(dependents: list[Dependent]) -> list[Node]:
    return [node for _, node in dependents]
