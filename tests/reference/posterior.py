"""Posteriors by listing every alignment, and by the plain recurrence; and candidate cells."""

from collections import Counter
from itertools import product
from math import log, sqrt
from statistics import fmean


def by_enumeration(weights, extend, adjoin):
    """Compute the posteriors by listing every chain of cells."""
    cells = list(product(range(len(weights)), range(len(weights[0]))))

    def step(last, cell):
        down, right = cell[0] - last[0], cell[1] - last[1]
        if down > 0 and right > 0:
            return 1 + adjoin * (down == right == 1)
        return extend * (sorted((down, right)) == [0, 1])

    def chains(chain, weight):
        yield chain, weight
        for i, j in cells:
            if factor := step(chain[-1], (i, j)) if chain else 1:
                yield from chains([*chain, (i, j)], weight * factor * weights[i][j])

    all_chains = list(chains([], 1))
    total = sum(weight for _, weight in all_chains)
    return [
        [sum(w for chain, w in all_chains if (i, j) in chain) / total for j in range(len(row))]
        for i, row in enumerate(weights)
    ]


def posteriors(weights, extend, adjoin):
    """Compute the posteriors by recurrence, in the weights' arithmetic: Decimal never overflows."""
    ending, total = _forward(weights, extend, adjoin)
    starting, _ = _forward([row[::-1] for row in weights[::-1]], extend, adjoin)
    return [
        [ending[i][j] * starting[-1 - i][-1 - j] / weight / total for j, weight in enumerate(row)]
        for i, row in enumerate(weights)
    ]


def _forward(weights, extend, adjoin):
    """Return the weight of the chains that end in each cell, and the total of all chains."""
    matches, chains = [[0] * (len(weights[0]) + 1)], [1] * (len(weights[0]) + 1)
    for row in weights:
        above, match, chain, in_row = matches[-1], [0], [1], 0
        for j, weight in enumerate(row):
            match.append(
                weight * (chains[j] + adjoin * above[j] + extend * (above[j + 1] + match[j]))
            )
            in_row += match[-1]
            chain.append(chains[j + 1] + in_row)
        matches.append(match)
        chains = chain
    return [row[1:] for row in matches[1:]], chains[-1]


def cells(similarity, weights, posterior, inner, neutral, faint, candidate, reach, margin):
    """List the candidate cells, each as its row, its column and its features by name."""

    def share(distance):
        return max(reach + 1 - abs(distance), 0) / (reach + 1) ** 2

    def around(values, at):
        return values[max(at - margin, 0) : at + margin + 1]

    def rivals(line_weights, chances, at):
        partner = chances.index(max(chances))
        return (
            1
            + sum(around(line_weights, at))
            + (abs(partner - at) > margin) * line_weights[partner] * max(chances)
        )

    rows = [min(sum(row), 1) for row in posterior]
    columns = [min(sum(column), 1) for column in zip(*posterior, strict=True)]
    clear = [(x, y, v) for x, row in enumerate(posterior) for y, v in enumerate(row) if v > faint]
    cells = {}
    for i, j in product(range(*inner[:2]), range(*inner[2:])):
        nearby = sum(v * share(x - i) * share(y - j) for x, y, v in clear)
        alike = similarity[i][j]
        best = sorted(max(0, *line) for line in (similarity[i], [row[j] for row in similarity]))
        is_near = nearby > candidate and alike > -1
        if is_near or alike > max(neutral, best[0] - 0.3) or alike >= best[0] > 0:
            for at, totals in (i, rows), (j, columns):
                nearby /= sum(share(k - at) for k in range(len(totals)))
            down = ([row[j] for row in matrix] for matrix in (weights, posterior))
            both = rivals(weights[i], posterior[i], j), rivals(*down, i)
            cells[i, j] = {
                "posterior": posterior[i][j],
                "nearby": nearby,
                "preference": weights[i][j] / sqrt(both[0] * both[1]),
                "free": (1 - rows[i]) * (1 - columns[j]),
                "aligned": max(fmean(around(rows, i)), fmean(around(columns, j))),
                "choice": weights[i][j] / min(both),
                "similarity": min(max(alike, 0), 1),
                "lesser gap": min(best[0] - alike, 1),
                "greater gap": min(best[1] - alike, 1),
            }
    preference = Counter({place: cell["preference"] for place, cell in cells.items()})
    sure = sum(value**2 for value in preference.values())
    in_order = sum(value**2 * posterior[i][j] for (i, j), value in preference.items())
    lines = max(min(inner[1] - inner[0], inner[3] - inner[2]), 1)
    for (i, j), cell in cells.items():
        beside = set(product(range(i - 1, i + 2), range(j - 2, j + 3))) - {(i, j)}
        cell["diagonal"] = preference[i - 1, j - 1] + preference[i + 1, j + 1]
        cell["around"] = sum(preference[place] for place in beside)
        cell["sure share"] = log(sure / lines + 0.01)
        cell["sure count"] = log(1 + min(sure, 200))
        cell["order"] = (in_order + 0.7) / (sure + 1)
    return [(*place, cell) for place, cell in cells.items()]


def features(
    places, values, shared, owner, witness_column, elsewhere, positions, witnesses, lengths, uneven
):
    """Compute each cell's features that come from its group, by name."""
    rows = []
    for a, b, cell, both in zip(*places, values, shared, strict=True):
        posterior, witness_count = cell["posterior"], witnesses[owner[b]]
        of_a, of_b = elsewhere[a][witness_column[owner[b]]], elsewhere[b][witness_column[owner[a]]]
        consistent = (2 * posterior + both) / (witness_count + 2)
        told = [(support + posterior) / (witness_count + 1) + 0.3 for support in (of_a, of_b)]
        rows.append(
            {
                "consistent": log(consistent + 0.005),
                "consistent where told": consistent / sqrt(told[0] * told[1]),
                "agreement": log((10 * both + 0.5) / ((of_a + of_b) / 2 + 0.5)),
                "witnessed": witness_count / (witness_count + 1),
                "drift": min(abs(positions[a] - positions[b]), 0.4),
                "length": lengths[owner[a]] + lengths[owner[b]],
                "uneven": uneven[owner[b]],
                "against order": cell["preference"] ** 2 * (1 - posterior),
                "log nearby": log(cell["nearby"] + 0.005),
                "log preference": log(cell["preference"] + 0.01),
                "log diagonal": log(cell["diagonal"] + 0.05),
            }
        )
    return rows


def covers(rows, part_of, covering, covered, reach):
    """Sum the covered row's squares in the covering one's columns, and in those around it."""
    near = [
        k
        for k in range(len(rows))
        if abs(k - covering) <= reach and part_of[k] == part_of[covering]
    ]
    return [
        sum(
            value**2
            for column, value in enumerate(rows[covered])
            if any(rows[k][column] for k in those)
        )
        for those in ([covering], near)
    ]
