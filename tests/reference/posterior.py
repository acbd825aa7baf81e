"""Posteriors by listing every alignment, and by the plain recurrence; and candidate cells."""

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


def cells(weights, posterior, inner, faint, candidate, reach, margin):
    """List the candidate cells: row, column, posterior, nearby, preference, free and coverage."""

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
    candidates = []
    for i, j in product(range(*inner[:2]), range(*inner[2:])):
        nearby = sum(v * share(x - i) * share(y - j) for x, y, v in clear)
        if nearby > candidate or weights[i][j] > 1:
            for at, totals in (i, rows), (j, columns):
                nearby /= sum(share(k - at) for k in range(len(totals)))
            down = ([row[j] for row in matrix] for matrix in (weights, posterior))
            preference = weights[i][j] / sqrt(
                rivals(weights[i], posterior[i], j) * rivals(*down, i)
            )
            free = (1 - rows[i]) * (1 - columns[j])
            coverage = max(fmean(around(rows, i)), fmean(around(columns, j)))
            candidates.append([i, j, posterior[i][j], nearby, preference, free, coverage])
    return candidates


def features(
    places, values, shared, owner, witness_column, elsewhere, positions, witnesses, lengths
):
    """Compute each cell's features for a link in order, by name."""
    rows = []
    for a, b, posterior, nearby, preference, free, coverage, both in zip(
        *places, *values, shared, strict=True
    ):
        witness_count = witnesses[owner[b]]
        of_a, of_b = elsewhere[a][witness_column[owner[b]]], elsewhere[b][witness_column[owner[a]]]
        consistent = (2 * posterior + both) / (witness_count + 2)
        told = [(support + posterior) / (witness_count + 1) + 0.3 for support in (of_a, of_b)]
        rows.append(
            {
                "posterior": posterior,
                "consistent": log(consistent + 0.005),
                "consistent where told": consistent / sqrt(told[0] * told[1]),
                "agreement": log((10 * both + 0.5) / ((of_a + of_b) / 2 + 0.5)),
                "witnessed": witness_count / (witness_count + 1),
                "nearby": log(nearby + 0.005),
                "nearby if witnessed": log(nearby + 0.005) * witness_count / (witness_count + 1),
                "preference": log(preference + 0.01),
                "free": free,
                "drift": min(abs(positions[a] - positions[b]), 0.4),
                "unrelated": max(0.6 - coverage, 0),
                "length": lengths[owner[a]] + lengths[owner[b]],
                "alone": max(1 - witness_count, 0),
            }
        )
    return rows
