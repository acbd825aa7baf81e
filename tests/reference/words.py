"""The vec word aligner's features of one cell, by name."""

from math import exp, log, sqrt


def _at(values, i, j, edge=0):
    return values[i][j] if 0 <= i < len(values) and 0 <= j < len(values[0]) else edge


def likeness(cosine, same, alike, ordered, a, b, i, j):
    row, column, content = alike[i], [own[j] for own in alike], a[i][0] * b[j][0]
    rivals = [sum(exp(10 * value) for value in own) + 20 for own in (row, column)]
    preference = exp(10 * alike[i][j]) / sqrt(rivals[0] * rivals[1])
    return {
        "cosine": cosine[i][j],
        "cosine of content words": cosine[i][j] * content,
        "same stem": same[i][j],
        "same stem of content words": same[i][j] * content,
        "stem is elsewhere": (max(same[i]) + max(own[j] for own in same)) * (1 - same[i][j]),
        "preference": preference,
        "log preference": log(preference + 0.01),
        "behind the best": alike[i][j] - min(max(row), max(column)),
        "in order": log(ordered[i][j] + 0.01),
        "neighbours alike": _at(alike, i - 1, j - 1, 0.4) + _at(alike, i + 1, j + 1, 0.4),
        "distance": abs((i + 0.5) / len(a) - (j + 0.5) / len(b)),
        "word and punctuation": abs(a[i][1] - b[j][1]),
    }


def context(links, same, a, b, i, j):
    def decay(distance):
        return exp(-abs(distance) / 1.5) if 0 < abs(distance) < 12 else 0

    def joining(step, left, right, reworded=False):
        cells = (i + step, j, left), (i, j + step, right)
        return sum(_at(links, x, y) * (1 - reworded * _at(same, x, y)) * w for x, y, w in cells)

    rivals = [(i, y) for y in range(len(b)) if y != j], [(x, j) for x in range(len(a)) if x != i]
    taken = [sum(links[x][y] for x, y in own) for own in rivals]
    free, stop = [max(1 - own, 0) for own in taken], 1 - a[i][0] * b[j][0]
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
