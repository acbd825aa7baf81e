"""Pairs of phrases and their features, by going through every word."""

from itertools import product
from math import dist, hypot, log, log1p


def search(chances, left, right, most_leakage):
    found = []
    for (i, x), (j, y) in product(enumerate(left), enumerate(right)):
        leakage = joined = 0
        for p, q in product(range(len(chances)), range(len(chances[0]))):
            inside = (x[0] <= p < x[1]) + (y[0] <= q < y[1])
            joined += chances[p][q] * (inside == 2)
            leakage -= log1p(-min(chances[p][q], 0.99)) * (inside == 1)
        if x[3] == y[3] and joined > 0.5 and leakage < most_leakage:
            found.append((i, j, leakage, joined))
    return found


def features(leakage, joined, values, x, y, a_words, b_words, a_vectors, b_vectors):
    a, b = range(*x[:2]), range(*y[:2])
    of_a = [(*a_words[p], *(max(own[p][q] for q in b) for own in values)) for p in a]
    of_b = [(*b_words[q], *(max(own[p][q] for p in a) for own in values)) for q in b]
    m, n = (sum(word[0] for word in side) + 1e-3 for side in (of_a, of_b))
    linked, alike, same = ([sum(w[0] * w[k] for w in s) for s in (of_a, of_b)] for k in (2, 3, 4))
    pooled = min(0.5 + joined / max(len(a), len(b)) / 2, 1)
    if a_vectors[0]:
        spans = a_vectors[x[0] : x[1]], b_vectors[y[0] : y[1]]
        sums = [list(map(sum, zip(*own, strict=True))) for own in spans]
        pooled = 1 - dist(*([value / hypot(*own) for value in own] for own in sums)) ** 2 / 2
    return [
        leakage,
        log1p(m + n - sum(linked)),
        min(alike[0] / m, alike[1] / n),
        (same[0] / m + same[1] / n) / 2,
        pooled,
        abs(log((m + 1) / (n + 1))),
        log(m + n + 1),
        values[1][x[2]][y[2]],
        values[0][x[0]][y[0]],
        1 - values[2][x[2]][y[2]],
        any(word[1] > word[4] for word in of_a + of_b),
    ]
