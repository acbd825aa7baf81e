from difflib import SequenceMatcher

import numpy as np
import pytest

from paraext import core
from paraext.benchmark import plain_signals as reference


def test_common_substrings_equal_the_reference(rng):
    for _ in range(600):
        a, b = (rng.integers(0, rng.integers(1, 8), rng.integers(0, 25)).tolist() for _ in "ab")
        found = core.common_substrings(a, b).tolist()
        assert found == reference.common_substrings(a, b)
        longest = SequenceMatcher(None, a, b, autojunk=False).find_longest_match()
        assert found[:1] == ([list(longest)] if longest.size else [])


def test_common_substrings_of_a_batch_stay_within_their_pair(rng):
    lengths = rng.integers(0, 9, (60, 2))
    a, b = (rng.integers(0, 3, total).tolist() for total in lengths.sum(0))
    expected = [
        [i + x, j + y, length]
        for (i, j), (n, m) in zip(lengths.cumsum(0) - lengths, lengths, strict=True)
        for x, y, length in reference.common_substrings(a[i : i + n], b[j : j + m])
    ]
    assert core.common_substrings(a, b, lengths=lengths).tolist() == expected


@pytest.mark.parametrize("window", [1, 3, 5, 9, 10**30 + 1])
def test_smoothing_and_runs_equal_the_reference(rng, window):
    lengths = rng.integers(0, 14, 200)
    signal = rng.integers(-4, 5, lengths.sum()) / 4
    means, runs = [], []
    for part in np.split(signal, lengths.cumsum()[:-1]):
        smoothed = reference.smooth(part.tolist(), window)
        assert core.smooth(part, window).tolist() == smoothed
        runs += [[len(means) + i, len(means) + j] for i, j in reference.positive_runs(smoothed)]
        means += smoothed
    assert core.smooth(signal, window, lengths=lengths).tolist() == means
    assert core.positive_runs(means, lengths=lengths).tolist() == runs


def test_runs_of_one_item_each():
    assert core.positive_runs([1] * 3, lengths=[1] * 3).tolist() == [[0, 1], [1, 2], [2, 3]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.smooth([1.0], 4), "odd"),
        (lambda: core.smooth([1.0], -1), "odd"),
        (lambda: core.smooth([np.nan]), "NaN"),
        (lambda: core.smooth([[1.0]]), "1-dimensional"),
        (lambda: core.positive_runs([1.0], lengths=[2]), "add up to 1"),
        (lambda: core.common_substrings([["a"]], [1]), "hashable"),
        (lambda: core.common_substrings([1], [1], lengths=[1, 1]), "pairs"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
