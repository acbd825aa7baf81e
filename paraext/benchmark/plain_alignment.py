"""Pairwise and progressive alignment in plain Python, on lists of lists."""

from collections.abc import Callable, Sequence
from itertools import accumulate, combinations
from math import inf
from typing import Any

Matrix = Sequence[Sequence[float]]
Rows = list[list[int]]
Aligned = tuple[float, Rows]
MATCH, DOWN, ACROSS = range(3)


def global_alignment(scores: Matrix, row_gaps: list[float], column_gaps: list[float]) -> Aligned:
    """Run textbook Needleman-Wunsch, with a gap cost for each row and each column."""
    table = [[0.0, *accumulate(-cost for cost in column_gaps)]]
    for matches, row_gap in zip(scores, row_gaps, strict=True):
        above = table[-1]
        best = above[0] - row_gap
        row = [best]
        for diagonal, up, match, cost in zip(above, above[1:], matches, column_gaps, strict=False):
            best -= cost
            if diagonal + match > best:
                best = diagonal + match
            if up - row_gap > best:
                best = up - row_gap
            row.append(best)
        table.append(row)
    path: Rows = []
    i, j = len(row_gaps), len(column_gaps)
    while i or j:
        if i and (not j or table[i][j] == table[i - 1][j] - row_gaps[i - 1]):
            i -= 1
            path.append([i, -1])
        elif i and table[i][j] == table[i - 1][j - 1] + scores[i - 1][j - 1]:
            i, j = i - 1, j - 1
            path.append([i, j])
        else:
            j -= 1
            path.append([-1, j])
    return table[-1][-1], path[::-1]


def needleman_wunsch(scores: Matrix, width: int, gap: float) -> Aligned:
    """Align with one gap cost. Returns the score and the path."""
    return global_alignment(scores, [gap] * len(scores), [gap] * width)


def align(
    a: Sequence[Any], b: Sequence[Any], score: Callable[[Any, Any], float], gap: float
) -> Aligned:
    """Align two sequences by a function of their items."""
    return needleman_wunsch([[score(x, y) for y in b] for x in a], len(b), gap)


def gotoh(scores: Matrix, width: int, gap: float, extend: float, *, local: bool = False) -> Aligned:
    """Align with affine gaps, globally or locally. Returns the score and the path.

    Each cell has the best score that ends in a MATCH, in a gap DOWN, and in a gap ACROSS.
    """
    floor = 0.0 if local else -inf
    edge = [-inf if local else -gap - k * extend for k in range(max(len(scores), width))]
    table = [[(0.0, -inf, -inf), *((-inf, -inf, cost) for cost in edge[:width])]]
    for matches, cost in zip(scores, edge, strict=False):
        above = table[-1]
        match, down, across = -inf, cost, -inf
        row = [(match, down, across)]
        for diagonal, up, score in zip(above, above[1:], matches, strict=False):
            across = max(across - extend, (match if match > down else down) - gap)
            down = max(
                up[DOWN] - extend, (up[MATCH] if up[MATCH] > up[ACROSS] else up[ACROSS]) - gap
            )
            before = max(diagonal)
            match = (before if before > floor else floor) + score
            row.append((match, down, across))
        table.append(row)
    if not local:
        return max(table[-1][-1]), _trace_back(table, len(scores), width, gap, extend, floor)
    peaks = [max(row)[MATCH] for row in table]
    i = peaks.index(max(peaks))
    j = [cell[MATCH] for cell in table[i]].index(peaks[i])
    return peaks[i], _trace_back(table, i, j, gap, extend, floor)


def _trace_back(
    table: list[list[tuple[float, float, float]]],
    i: int,
    j: int,
    gap: float,
    extend: float,
    floor: float,
) -> Rows:
    """Follow the best steps back from a cell, to the corner or to a score that is at the floor."""
    path = []
    costs = [0.0, 0.0, 0.0] if floor == -inf else [0.0, inf, inf]
    while i or j:
        totals = [score - cost for score, cost in zip(table[i][j], costs, strict=True)]
        step = max([DOWN, MATCH, ACROSS], key=totals.__getitem__)
        i, j = i - (step != ACROSS), j - (step != DOWN)
        path.append([-1 if step == ACROSS else i, -1 if step == DOWN else j])
        if step == MATCH and max(table[i][j]) <= floor:
            break
        costs = [0.0 if step == MATCH else extend if k == step else gap for k in range(3)]
    return path[::-1]


def sum_of_pairs(scores: Matrix, rows: Rows, gap: float) -> float:
    """Score rows that hold positions in the whole matrix."""
    return sum(
        scores[a][b] if a >= 0 and b >= 0 else -gap
        for row in rows
        for a, b in combinations(row, 2)
        if a >= 0 or b >= 0
    )


def merge(scores: Matrix, first: Rows, second: Rows, sizes: tuple[int, int], gap: float) -> Rows:
    """Align two profiles, each a list of rows of positions, that hold `sizes` documents."""
    m, n = sizes
    matches = [
        [
            sum([scores[i][j] for i in a for j in b])
            - gap * (len(a) * (n - len(b)) + (m - len(a)) * len(b))
            for b in second
        ]
        for a in first
    ]
    costs = [gap * len(a) * n for a in first], [gap * len(b) * m for b in second]
    _, path = global_alignment(matches, *costs)
    return [(first[i] if i >= 0 else []) + (second[j] if j >= 0 else []) for i, j in path]


def progressive(scores: Matrix, lengths: list[int], gap: float) -> Aligned:
    """Align documents by symmetric scores. Returns the sum-of-pairs score and the rows."""
    starts, count = [0, *accumulate(lengths)], len(lengths)
    affinity = [[0.0] * count for _ in lengths]
    for p, q in combinations(range(count), 2):
        block = [row[starts[q] : starts[q + 1]] for row in scores[starts[p] : starts[p + 1]]]
        items = lengths[p] + lengths[q]
        gain = needleman_wunsch(block, lengths[q], gap)[0] + gap * items
        affinity[p][q] = affinity[q][p] = gain / max(items, 1)
    centrality = [sum(row) for row in affinity]
    profiles = {p: [[k] for k in range(starts[p], starts[p + 1])] for p in range(count)}
    sizes = [1] * count
    while len(profiles) > 1:
        a, b = max(combinations(profiles, 2), key=lambda pair: affinity[pair[0]][pair[1]])
        if centrality[b] > centrality[a]:
            a, b = b, a
        profiles[a] = merge(scores, profiles[a], profiles.pop(b), (sizes[a], sizes[b]), gap)
        for p in range(count):
            total = affinity[a][p] * sizes[a] + affinity[b][p] * sizes[b]
            affinity[a][p] = affinity[p][a] = total / (sizes[a] + sizes[b])
        sizes[a] += sizes[b]
    owner = [p for p, length in enumerate(lengths) for _ in range(length)]
    rows = []
    for members in profiles.popitem()[1]:
        cells = {owner[k]: k for k in members}
        rows.append([cells.get(p, -1) for p in range(count)])
    local = [[k - starts[p] if k >= 0 else -1 for p, k in enumerate(row)] for row in rows]
    return sum_of_pairs(scores, rows, gap), local
