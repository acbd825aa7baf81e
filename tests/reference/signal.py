"""Common substrings, smoothing and runs on lists."""


def common_substrings(a, b):
    """Take the longest common substring of unused items, round by round, as [i, j, length]."""
    places = {}
    for j, item in enumerate(b):
        places.setdefault(item, []).append(j)
    unused, substrings = set(range(len(a))), []
    while True:
        best, lengths = [0, 0, 0], {}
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


def smooth(signal, window):
    """Average over a centred window, which is cut short at the ends."""
    reach = window // 2
    windows = (signal[max(i - reach, 0) : i + reach + 1] for i in range(len(signal)))
    return [sum(values) / len(values) for values in windows]


def positive_runs(signal):
    """List the half-open spans of positive values."""
    spans, start = [], None
    for i, value in enumerate([*signal, 0]):
        if value > 0 and start is None:
            start = i
        elif value <= 0 and start is not None:
            spans.append([start, i])
            start = None
    return spans
