"""Pairs of phrases and their measures, by going through every word."""

from itertools import product
from math import dist, hypot, log1p


def leakage_and_joined(chances, x, y):
    leakage = joined = 0
    for p, q in product(range(len(chances)), range(len(chances[0]))):
        inside = (x[0] <= p < x[1]) + (y[0] <= q < y[1])
        joined += chances[p][q] * (inside == 2)
        leakage -= log1p(-min(chances[p][q], 0.99)) * (inside == 1)
    return leakage, joined


def search(chances, left, right, fitting, most_leakage):
    found = []
    for (i, x), (j, y) in product(enumerate(left), enumerate(right)):
        leakage, joined = leakage_and_joined(chances, x, y)
        if fitting[x[2]][y[2]] and joined > 0.5 and leakage < most_leakage:
            found.append([i, j])
    return found


def side(words):
    """Each word has its three flags, and its best chance, cosine and sameness."""
    content = [best for (is_content, _, _), best in words if is_content]
    return [
        len(content),
        sum(1 - chance for chance, _, _ in content),
        sum(cosine for _, cosine, _ in content),
        min([1, *(cosine for _, cosine, _ in content)]),
        sum(same for _, _, same in content),
        any(name and not same for (_, _, name), (_, _, same) in words),
        sum(1 - chance for (_, stop, _), (chance, _, _) in words if stop),
    ]


def measure(spans, values, a_words, b_words, a_vectors, b_vectors):
    x, y = spans[:2], spans[2:]
    a, b = range(*x), range(*y)
    leakage, joined = leakage_and_joined(values[0], x, y)
    pooled = min(0.5 + joined / max(len(a), len(b)) / 2, 1)
    if a_vectors[0]:
        inside = a_vectors[x[0] : x[1]], b_vectors[y[0] : y[1]]
        sums = [list(map(sum, zip(*own, strict=True))) for own in inside]
        pooled = 1 - dist(*([value / hypot(*own) for value in own] for own in sums)) ** 2 / 2
    return [
        *(leakage, pooled, values[0][a[0]][b[0]], values[0][a[-1]][b[-1]]),
        *side([(a_words[p], [max(own[p][q] for q in b) for own in values]) for p in a]),
        *side([(b_words[q], [max(own[p][q] for p in a) for own in values]) for q in b]),
    ]
