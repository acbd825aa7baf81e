"""The best projective tree with one root, by trying them all."""

from itertools import product


def forests(start, end, head):
    """Yield every way to hang the words of a span, as whole subtrees, from a head outside it."""
    if start == end:
        yield ()
    for split in range(start + 1, end + 1):
        for first, rest in product(trees(start, split, head), forests(split, end, head)):
            yield first + rest


def trees(start, end, head):
    """Yield the heads of every projective tree over a span, whose root hangs from `head`."""
    for root in range(start, end):
        for left, right in product(forests(start, root, root), forests(root + 1, end, root)):
            yield (*left, head, *right)


def best_tree(arcs):
    """Return the heads of the best tree. A word's score as the root is on the diagonal."""

    def score(heads):
        return sum(arcs[word][word if head < 0 else head] for word, head in enumerate(heads))

    return list(max(trees(0, len(arcs), -1), key=score, default=()))
