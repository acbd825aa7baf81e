"""The HMM of word alignment by enumerating every alignment, and symmetrisation on sets."""

from itertools import product

REACH = 7


def jump_index(distance):
    """Number a jump. All those beyond REACH share the last number."""
    return REACH + distance if abs(distance) <= REACH else 2 * REACH + 1


def expectations(emit, unlinked, jumps, stay):
    """Return each link's posterior, as [word][position], and each jump's expected count."""
    n = len(emit[0])
    posterior, counts, total = [[0.0] * n for _ in emit], [0.0] * len(jumps), 0.0
    leaving = [sum(jumps[jump_index(q - p)] for q in range(1, n + 1)) for p in range(n + 1)]
    for alignment in product(range(n + 1), repeat=len(emit)):
        weight, position, taken = 1.0, 0, []
        for word, target in enumerate(alignment):
            if target == 0:
                weight *= stay * unlinked[word]
            else:
                taken.append(jump_index(target - position))
                weight *= (1 - stay) * jumps[taken[-1]] / leaving[position] * emit[word][target - 1]
                position = target
        weight *= jumps[jump_index(n + 1 - position)]
        total += weight
        for word, target in enumerate(alignment):
            if target:
                posterior[word][target - 1] += weight
        for jump in taken:
            counts[jump] += weight
    return [[p / total for p in row] for row in posterior], [count / total for count in counts]


def symmetrise(forward, backward, shape, name):
    """Join the links of the two directions by the named heuristic."""
    chosen = forward | backward if name == "union" else forward & backward

    def free(link):
        return all(link[0] != i for i, _ in chosen) + all(link[1] != j for _, j in chosen)

    size = -1
    while name.startswith("grow") and size != len(chosen):
        size = len(chosen)
        for i, j in product(*map(range, shape)):
            for link in product((i - 1, i, i + 1), (j - 1, j, j + 1)):
                if (i, j) in chosen and link in forward | backward and free(link):
                    chosen.add(link)
    for link in sorted(forward) + sorted(backward) if "final" in name else ():
        if free(link) >= (2 if name.endswith("and") else 1):
            chosen.add(link)
    return chosen
