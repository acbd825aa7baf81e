"""Segments, by listing every path and summing every word."""

from math import log, prod


def paths(band, steps, end):
    """Yield each way from (0, 0) to `end` through the band's cells, as (i, j, step) triples."""
    if end == (0, 0):
        yield []
    for k, (m, n) in enumerate(steps):
        if (before := (end[0] - m, end[1] - n)) in band:
            yield from ([*path, (*end, k)] for path in paths(band, steps, before))


def repeats(path):
    """Count the skips that follow a skip on the same side."""
    return sum(p[2] == q[2] < 2 for p, q in zip(path, path[1:], strict=False))  # noqa: RUF007


def weight(path, band, scores, again):
    """Sum a path's scores, with `again` for each repeated skip. `band` has each cell's number."""
    return sum(scores[band[i, j]][k] for i, j, k in path) + again * repeats(path)


def cover(strengths, words, columns):
    """Score how well the sentences in `columns` account for the words."""
    return log(prod(1 + sum(strengths[t][j] for j in columns) / len(columns) for t in words))


def score(x, y, similarity, norms, weights, spread):
    """Score a match, from each side's (length, ending, quoted) for its sentences."""
    a, b = (sum(sentence[0] for sentence in side) for side in (x, y))
    size = log(a + b + 0.1)
    cosine = sum(map(sum, similarity)) / prod(norms)
    features = [
        *(cosine, cosine * (len(x) + len(y) - 2), cosine * size, size),
        log(1 + (a - b) ** 2 / (a + b + 0.1) / spread**2 / 5),
        x[-1][1] == y[-1][1] != 0,
        x[-1][2] != y[-1][2],
    ]
    return sum(coefficient * value for coefficient, value in zip(weights, features, strict=True))
