"""Common substrings, smoothing and runs in plain Python, on lists."""

from collections.abc import Hashable, Sequence


def common_substrings(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[list[int]]:
    """Take the longest common substring of unused items, round by round, as [i, j, length]."""
    places: dict[Hashable, list[int]] = {}
    for j, item in enumerate(b):
        places.setdefault(item, []).append(j)
    unused = set(range(len(a)))
    substrings: list[list[int]] = []
    while True:
        best = [0, 0, 0]
        lengths: dict[int, int] = {}
        for i, item in enumerate(a):
            ends = places.get(item, ()) if i in unused else ()
            lengths = {j: lengths.get(j - 1, 0) + 1 for j in ends}
            for j, length in lengths.items():
                if length > best[2]:
                    best = [i - length + 1, j - length + 1, length]
        i, j, length = best
        if not length:
            return substrings
        substrings.append(best)
        for k in range(length):
            unused.remove(i + k)
            places[b[j + k]].remove(j + k)


def smooth(signal: Sequence[float], window: int) -> list[float]:
    """Average over a centred window, which is cut short at the ends."""
    reach = window // 2
    windows = (signal[max(i - reach, 0) : i + reach + 1] for i in range(len(signal)))
    return [sum(values) / len(values) for values in windows]


def positive_runs(signal: Sequence[float]) -> list[list[int]]:
    """List the half-open spans of positive values."""
    spans, start = [], None
    for i, value in enumerate([*signal, 0]):
        if value > 0 and start is None:
            start = i
        elif value <= 0 and start is not None:
            spans.append([start, i])
            start = None
    return spans
