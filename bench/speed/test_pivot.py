"""Phrase extraction beside NLTK's, a build's time and memory, and a lookup's time."""

import json
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
from nltk.translate.phrase_based import phrase_extraction

from bench import pivot_tables, processes
from bench.quality.rewrites import web_sentences
from paraext import _phrases, pivot
from paraext.base.arrays import starts_of
from paraext.words.training import train


@pytest.mark.parametrize("runner", ["paraext", "NLTK"])
def test_phrase_extraction(race, data, runner):
    """The kernel gives spans, which is all that a build needs. NLTK also joins their words."""
    sides = (pivot_tables.lines_of(data / f"pivot/europarl.{code}")[:2000] for code in ("en", "cs"))
    pairs = [(a.split(), b.split()) for a, b in zip(*sides, strict=True)]
    links = [word_links.pairs for word_links in train(pairs).link(pairs, "grow-diag-final-and")]
    lines = [(*map(" ".join, pair), rows.tolist()) for pair, rows in zip(pairs, links, strict=True)]

    def ours():
        starts = (
            starts_of(list(map(len, column))) for column in (links, *zip(*pairs, strict=True))
        )
        return _phrases.extract(np.concatenate(links), *starts, 5)

    def theirs():
        return [pair for line in lines for pair in phrase_extraction(*line, 5)]

    function, limits = (ours, ()) if runner == "paraext" else (theirs, (50, 3))
    assert len(race("phrase extraction, 2,000 pairs", runner, function, *limits)) > 10_000


def test_building_beside_the_release(data, release, tmp_path, figure, note):
    names = ("europarl.en", "europarl.cs"), ("nt.en", "nt.de")
    pairs = ([data / "pivot" / name for name in pair] for pair in names)
    command = "pivot", "build", *(argument for pair in pairs for argument in ("--bitext", *pair))
    build = partial(processes.paraext, *command, "-o", "table.db", "--workers", 2)
    old, plain, slots = processes.best(
        2, partial(build, program=release), build, partial(build, "--slots")
    )
    note(f"europarl and nt.de: {plain}; with slots {slots}; the release {old}")
    figure("a build, time against the release's", plain.seconds / old.seconds, most=1)
    figure("with slots, time against the release's", slots.seconds / old.seconds, most=3)
    figure("with slots, memory against the release's", slots.megabytes / old.megabytes, most=1.15)


ANSWERS = """
import json, sys
from paraext import pivot
table = pivot.Table(sys.argv[1], ranking="probability")
for phrase in json.load(sys.stdin):
    print([[entry.paraphrase, entry.label, entry.score] for entry in table.lookup(phrase)])
"""


def test_a_released_table_answers_as_before(data, release, tmp_path):
    """Lookups only: a rewrite also depends on the parser that reads its sentence."""
    bitext = [data / f"pivot/ntrex.{code}" for code in ("en", "de")]
    path = tmp_path / "table.db"
    processes.paraext("pivot", "build", "--bitext", *bitext, "-o", path, program=release)
    sentences = list(web_sentences(data, fitted=True).values())[:200]
    asked = [
        sentence.text[slice(*sentence.offsets(2, 3 + k % 2))]
        for k, sentence in enumerate(sentences)
    ]
    old, new = (
        subprocess.check_output(
            [python, "-P", "-c", ANSWERS, path], input=json.dumps(asked).encode()
        )
        for python in (release, sys.executable)
    )
    assert new == old
    assert old.count(b"[[") > 50


def test_build_and_lookup(data, tmp_path, note):
    bitext = [data / f"pivot/hansards.{code}" for code in ("en", "fr")]
    path = tmp_path / "table.db"
    options = "-o", path, "--labels", "none", "--workers", 2
    seconds, memory, _ = processes.paraext("pivot", "build", "--bitext", *bitext, *options)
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
