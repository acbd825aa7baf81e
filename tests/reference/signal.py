"""Common substrings, smoothing and runs on lists."""


def common_substrings(a, b):
    """Each round finds the longest common substring of unused items by dynamic programming."""
    places = {}
    for j, item in enumerate(b):
        places.setdefault(item, []).append(j)
    unused, found = set(range(len(a))), []
    while True:
        best, runs = [0, 0, 0], {}
        for i, item in enumerate(a):
            ends = places.get(item, ()) if i in unused else ()
            runs = {j: runs.get(j - 1, 0) + 1 for j in ends}
            for j, length in runs.items():
                if length > best[2]:
                    best = [i - length + 1, j - length + 1, length]
        i, j, length = best
        if not length:
            return found
        found.append(best)
        for k in range(length):
            unused.remove(i + k)
            places[b[j + k]].remove(j + k)


def smooth(signal, window):
    reach = window // 2
    windows = (signal[max(i - reach, 0) : i + reach + 1] for i in range(len(signal)))
    return [sum(values) / len(values) for values in windows]


def positive_runs(signal):
    runs, start = [], None
    for i, value in enumerate([*signal, 0]):
        if value > 0 and start is None:
            start = i
        elif value <= 0 and start is not None:
            runs.append([start, i])
            start = None
    return runs
