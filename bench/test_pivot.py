"""Phrase extraction beside NLTK's, a build's time and memory, and a lookup's time."""

import time

import numpy as np
import pytest
from nltk.translate.phrase_based import phrase_extraction

from bench import pivot_tables, processes
from paraext import _phrases, pivot
from paraext.base.arrays import starts_of
from paraext.words.training import train


@pytest.mark.parametrize("runner", ["paraext", "NLTK"])
def test_phrase_extraction(race, data, runner):
    """The kernel gives spans, which is all that a build needs. NLTK also joins their words."""
    sides = (pivot_tables.lines_of(data / f"pivot/europarl.{own}")[:2000] for own in ("en", "cs"))
    pairs = [(a.split(), b.split()) for a, b in zip(*sides, strict=True)]
    links = [own.pairs for own in train(pairs).link(pairs, "grow-diag-final-and")]
    lines = [(*map(" ".join, pair), own.tolist()) for pair, own in zip(pairs, links, strict=True)]

    def ours():
        starts = (starts_of(list(map(len, own))) for own in (links, *zip(*pairs, strict=True)))
        return _phrases.extract(np.concatenate(links), *starts, 5)

    def theirs():
        return [pair for line in lines for pair in phrase_extraction(*line, 5)]

    function, *limits = (ours,) if runner == "paraext" else (theirs, 50, 3)
    assert len(race("phrase extraction, 2,000 pairs", runner, function, *limits)) > 10_000


def test_build_and_lookup(data, tmp_path, note):
    bitext, path = [data / f"pivot/hansards.{own}" for own in ("en", "fr")], tmp_path / "table.db"
    options = "-o", path, "--labels", "none", "--workers", 2
    seconds, memory = processes.paraext("pivot", "build", "--bitext", *bitext, *options)
    size = path.stat().st_size / 1e6
    note(f"hansards, no labels: {seconds:.1f} s, {memory:.0f} MB, a file of {size:.0f} MB")
    table = pivot.Table(path, ranking="probability")
    lines = [line.split() for line in pivot_tables.lines_of(bitext[0])[::20]]
    phrases = [" ".join(words[2 : 3 + k % 3]) for k, words in enumerate(lines)]
    times = []
    for phrase in phrases:
        start = time.perf_counter()
        if table.lookup(phrase):
            times.append((time.perf_counter() - start) * 1000)
    slow = np.quantile(times, 0.99)
    note(f"A lookup that finds something: mean {np.mean(times):.2f} ms, 99% within {slow:.2f}")
    assert seconds <= 90 and memory <= 2000 and np.mean(times) < 1
