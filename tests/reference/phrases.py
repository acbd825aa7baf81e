"""Phrase pairs by trying every two spans."""

from itertools import combinations, product


def phrase_pairs(links, a_length, b_length, longest):
    """List the pairs of spans that a link joins and no link leaves."""

    def spans(length):
        return [(i, j) for i, j in combinations(range(length + 1), 2) if j - i <= longest]

    pairs = []
    for a, b in product(spans(a_length), spans(b_length)):
        inside = [(a[0] <= i < a[1], b[0] <= j < b[1]) for i, j in links]
        if (True, True) in inside and all(x == y for x, y in inside):
            pairs.append((*a, *b))
    return pairs
