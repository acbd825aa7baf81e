"""The jobs that are timed, on seeded input. Each runner gets that input in its own format."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from paraext import core
from paraext.base.arrays import Floats, starts_of
from paraext.benchmark import peers, plain_alignment, plain_signals
from paraext.benchmark.peers import Runner

SIZE = 1000
GAP, OPEN, EXTEND = 0.1, 0.5, 0.1
PAIRS = 2000


class Job(NamedTuple):
    """A kernel and its plain twin, which return the same numbers, and makers of other runners."""

    kernel: str
    size: str
    compiled: Runner
    plain: Runner
    peers: Mapping[str, Callable[[], Runner]] = {}


def all_jobs() -> Iterator[Job]:
    """Yield the jobs one by one, so that only one's input is held."""
    makers = pairwise, affine, local, letters, words, progressive, substrings, smoothing
    return (make() for make in makers)


def pairwise(size: int = SIZE) -> Job:
    scores = _random_scores(size)
    rows = scores.tolist()
    return Job(
        "pairwise",
        f"{size:,} × {size:,}",
        lambda: core.needleman_wunsch(scores, GAP).score,
        lambda: plain_alignment.needleman_wunsch(rows, size, GAP)[0],
        {
            "Biopython": partial(peers.biopython, scores, GAP, GAP),
            "numba": partial(peers.numba, scores, GAP),
        },
    )


def affine(*, is_local: bool = False) -> Job:
    scores = _random_scores(SIZE)
    rows = scores.tolist()
    kernel = core.smith_waterman if is_local else core.needleman_wunsch
    return Job(
        "pairwise, local" if is_local else "pairwise, affine gaps",
        f"{SIZE:,} × {SIZE:,}",
        lambda: kernel(scores, OPEN, extend=EXTEND).score,
        lambda: plain_alignment.gotoh(rows, SIZE, OPEN, EXTEND, local=is_local)[0],
        {"Biopython": partial(peers.biopython, scores, OPEN, EXTEND, local=is_local)},
    )


def local() -> Job:
    return affine(is_local=True)


def letters() -> Job:
    """Four letters with whole scores and affine gaps, which is what parasail is made for."""
    a, b = ("".join(np.random.default_rng(seed).choice(list("ACGT"), SIZE)) for seed in (0, 1))
    match, mismatch, gap, extend = costs = 2, -1, 3, 1
    table = {(x, y): match if x == y else mismatch for x, y in product("ACGT", repeat=2)}
    profile = {x: [table[x, y] for y in b] for x in "ACGT"}
    return Job(
        "align, letters",
        f"{SIZE:,} × {SIZE:,}",
        lambda: core.align([a, b], score=table, gap=gap, extend=extend).score,
        lambda: plain_alignment.gotoh([profile[x] for x in a], SIZE, gap, extend)[0],
        {
            "Biopython": partial(peers.biopython_on_letters, (a, b), costs),
            "parasail": partial(peers.parasail_on_letters, (a, b), costs),
        },
    )


def words() -> Job:
    """Two lists of words and a Python function. As in prose, some 400 of each list are distinct."""
    frequencies = 1 / np.arange(1, 2001)
    ranks = np.random.default_rng(0).choice(2000, (2, SIZE), p=frequencies / frequencies.sum())
    a, b = ([f"{rank}word" for rank in side] for side in ranks.tolist())

    def score(x: str, y: str) -> float:
        return 1.0 if x == y else 0.5 if x[:3] == y[:3] else -1.0

    return Job(
        "align, words by a function",
        f"{SIZE:,} × {SIZE:,}",
        lambda: core.align([a, b], score=score, gap=GAP).score,
        lambda: plain_alignment.align(a, b, score, GAP)[0],
    )


def progressive() -> Job:
    """Eight documents that each tell 92 of 140 events, as the recaps of the paper do."""
    rng = np.random.default_rng(0)
    lengths = [92] * 8
    events = rng.normal(size=(140, 64))
    indices = np.concatenate([np.sort(rng.choice(140, n, replace=False)) for n in lengths])
    vectors = events[indices] + rng.normal(size=(len(indices), 64)) * 0.8
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = vectors @ vectors.T - 0.3
    rows = scores.tolist()
    return Job(
        "progressive",
        "8 × 92",
        lambda: core.progressive(scores, lengths).score,
        lambda: plain_alignment.progressive(rows, lengths, 0.0)[0],
    )


def substrings() -> Job:
    """Pairs of 10 to 35 Zipf-distributed words that share about half of them."""
    rng = np.random.default_rng(0)
    pairs = []
    for length in rng.integers(10, 36, PAIRS):
        first, other = rng.zipf(1.2, (2, length))
        second = np.roll(np.where(rng.random(length) < 0.5, first, other), 3)
        pairs.append((first.tolist(), second.tolist()))
    a, b = (np.concatenate(side) for side in zip(*pairs, strict=True))
    lengths = np.array([[len(x), len(y)] for x, y in pairs])
    starts = starts_of(lengths[:, 0]).tolist()  # The same on both sides.
    return Job(
        "LCS constraint",
        f"{PAIRS:,} pairs",
        lambda: core.common_substrings(a, b, lengths=lengths),
        lambda: [
            (start + i, start + j, length)
            for start, (x, y) in zip(starts, pairs, strict=False)
            for i, j, length in plain_signals.common_substrings(x, y)
        ],
    )


def smoothing() -> Job:
    """The moving average of both sides of each pair, and its runs above 0."""
    rng = np.random.default_rng(0)
    lengths = rng.integers(10, 36, 2 * PAIRS)
    values = rng.uniform(-1, 1, lengths.sum())
    starts = starts_of(lengths).tolist()
    signals = [part.tolist() for part in np.split(values, starts[1:-1])]
    return Job(
        "smoothing",
        f"{PAIRS:,} pairs",
        lambda: core.positive_runs(core.smooth(values, lengths=lengths), lengths=lengths),
        lambda: [
            (start + i, start + j)
            for start, signal in zip(starts, signals, strict=False)
            for i, j in plain_signals.positive_runs(plain_signals.smooth(signal, 5))
        ],
    )


def _random_scores(size: int) -> Floats:
    """Make scores that are mostly below 0, as those of unrelated items are."""
    return np.random.default_rng(0).uniform(-1.3, 0.7, (size, size))
