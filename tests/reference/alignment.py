"""Pairwise and progressive alignment on lists of lists."""

from itertools import accumulate, combinations


def global_alignment(scores, row_gaps, column_gaps):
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
    path, i, j = [], len(row_gaps), len(column_gaps)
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


def needleman_wunsch(scores, width, gap):
    """Align with one gap cost. Returns the score and the path."""
    return global_alignment(scores, [gap] * len(scores), [gap] * width)


def sum_of_pairs(scores, rows, gap):
    """Score rows that hold positions in the whole matrix."""
    return sum(
        scores[a][b] if a >= 0 and b >= 0 else -gap
        for row in rows
        for a, b in combinations(row, 2)
        if a >= 0 or b >= 0
    )


def merge(scores, first, second, sizes, gap):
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


def progressive(scores, lengths, gap):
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
