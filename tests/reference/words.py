"""Word links from word vectors, cell by cell, with the features by name."""

from math import exp, hypot, log, sqrt

from paraext.text.tokens import is_content, is_word
from paraext.words.table import ARTICLES, PARTICLES


def _at(values, i, j, edge=0):
    return values[i][j] if 0 <= i < len(values) and 0 <= j < len(values[0]) else edge


def first_pass_features(cosine, same, alike, ordered, a, b, i, j):
    """Compute a cell's features from the similarities of words."""
    row, column, content = alike[i], [values[j] for values in alike], a[i][0] * b[j][0]
    rivals = [sum(exp(10 * value) for value in line) + 20 for line in (row, column)]
    preference = exp(10 * alike[i][j]) / sqrt(rivals[0] * rivals[1])
    return {
        "cosine": cosine[i][j],
        "cosine of content words": cosine[i][j] * content,
        "same stem": same[i][j],
        "same stem of content words": same[i][j] * content,
        "stem is elsewhere": (max(same[i]) + max(values[j] for values in same)) * (1 - same[i][j]),
        "preference": preference,
        "log preference": log(preference + 0.01),
        "behind the best": alike[i][j] - min(max(row), max(column)),
        "in order": log(ordered[i][j] + 0.01),
        "neighbours alike": _at(alike, i - 1, j - 1, 0.4) + _at(alike, i + 1, j + 1, 0.4),
        "distance": abs((i + 0.5) / len(a) - (j + 0.5) / len(b)),
        "word and punctuation": abs(a[i][1] - b[j][1]),
    }


def context_features(links, same, a, b, i, j):
    """Compute a cell's features from the first pass's links around it."""

    def decay(distance):
        return exp(-abs(distance) / 1.5) if distance else 0

    def joining(step, left, right, reworded=False):
        cells = (i + step, j, left), (i, j + step, right)
        return sum(_at(links, x, y) * (1 - reworded * _at(same, x, y)) * w for x, y, w in cells)

    rivals = [(i, y) for y in range(len(b)) if y != j], [(x, j) for x in range(len(a)) if x != i]
    taken = [sum(links[x][y] for x, y in cells) for cells in rivals]
    free, stop = [max(1 - total, 0) for total in taken], 1 - a[i][0] * b[j][0]
    before, after = _at(links, i - 1, j - 1), _at(links, i + 1, j + 1)
    near = sum(
        v * decay(x - i) * decay(y - j) for x, r in enumerate(links) for y, v in enumerate(r)
    )
    return {
        "first pass": links[i][j],
        "both free": free[0] * free[1],
        "both taken": min(*taken, 1.5),
        "taken by its like": min(sum(links[x][y] * same[x][y] for r in rivals for x, y in r), 2),
        "diagonal linked": before + after,
        "lone stop word": same[i][j] * stop * max(1 - before - after, 0),
        "links near": log(near + 0.05),
        "links near a stop word": log(near + 0.05) * stop,
        "beside a link": joining(1, 1, 1) + joining(-1, 1, 1),
        "joins a rewording": joining(1, *free, True) + joining(-1, *free, True),
        "joins from afar": joining(2, *free, True) + joining(-2, *free, True),
        "joins and closes a gap": joining(-1, *free) * after + joining(1, *free) * before,
        "article joins": joining(1, free[0] * a[i][2], free[1] * b[j][2]),
        "particle joins": joining(-1, free[0] * a[i][3], free[1] * b[j][3], True),
    }


def with_names(cosine, a, b, i, j):
    """Return the cosine, or 0.9 for a resolved name and a word with its stem."""
    named = i in a.replaced or j in b.replaced
    return 0.9 if named and a.stems[i] == b.stems[j] else cosine


def centred_cosines(a, b):
    """Compare each word of `a` with each of `b`, after taking off the pair's shrunken mean."""
    vectors = [*a.word_vectors.tolist(), *b.word_vectors.tolist()]
    mean = [sum(values) / (len(vectors) + 2) for values in zip(*vectors, strict=True)]
    centred = [[x - m for x, m in zip(vector, mean, strict=True)] for vector in vectors]
    units = [[x / hypot(*vector) for x in vector] for vector in centred]
    return [
        [
            with_names(sum(x * y for x, y in zip(p, q, strict=True)), a, b, i, j)
            for j, q in enumerate(units[len(a.words) :])
        ]
        for i, p in enumerate(units[: len(a.words)])
    ]


def logistic(weights, features):
    odds = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return 1 / (1 + exp(-odds))


def link(a, b, first, second, posteriors, rewordings):
    """Return the chances and the cosines of all cells. `posteriors` has a reference of its own."""

    def matrix(cell):
        return [[cell(i, j) for j in range(len(b.words))] for i in range(len(a.words))]

    flags = [
        [(is_content(w), is_word(w), w in ARTICLES, w in PARTICLES) for w in side.forms]
        for side in (a, b)
    ]
    learnt = matrix(lambda i, j: tuple(sorted([a.forms[i], b.forms[j]])) in rewordings)
    of_vectors = centred_cosines(a, b)
    cosine = matrix(lambda i, j: max(of_vectors[i][j], 0.6) if learnt[i][j] else of_vectors[i][j])
    same = matrix(lambda i, j: a.stems[i] == b.stems[j] or learnt[i][j])
    alike = matrix(lambda i, j: cosine[i][j] + 0.2 * same[i][j])
    ordered = posteriors(matrix(lambda i, j: exp(7 * (alike[i][j] - 0.35))), 0.05, 5)
    early = matrix(lambda i, j: first_pass_features(cosine, same, alike, ordered, *flags, i, j))
    links = matrix(lambda i, j: logistic(first, early[i][j]))
    both = matrix(lambda i, j: early[i][j] | context_features(links, same, *flags, i, j))
    return matrix(lambda i, j: logistic(second, both[i][j])), cosine
