"""`extract` beside the release, as whole processes on the same cores and with models cached."""

import time
from collections import Counter
from functools import partial

import pytest

import paraext
from bench import corpora, processes
from bench.data import read_records
from paraext import cli
from paraext.engine import group
from paraext.meaning.head import Head
from paraext.network.reading import Network
from paraext.words import vec

# A stage's time leaves out that of the stages inside it.
STAGES = [
    ("sentence links", group, "process_sentences"),
    ("pronouns and aliases", group, "parse"),
    ("pronouns and aliases", group, "resolve_pronouns"),
    ("pronouns and aliases", group, "align_words"),
    ("the network", Network, "readings"),
    ("word links", vec, "align_words"),
    ("the judge", Head, "__call__"),
    ("features, candidates and records", group, "process_words"),
]


@pytest.fixture(autouse=True, scope="module")
def warm():
    """Compile the package and build the static table, so that no benchmark times those."""
    processes.python("-m", "compileall", "-q", "paraext")
    paraext.align(["The table is made.", "The table is ready."])


def extract(*inputs):
    """Make a runner of `extract` with these arguments."""
    return partial(processes.paraext, "extract", *inputs, "-o", "run")


@pytest.mark.parametrize(("workers", "floor"), [(1, 4.5), (2, 4.3)])
def test_plot_summaries(data, release, figure, note, workers, floor):
    runner = extract(data / "sentences/squality.jsonl", "--workers", workers)
    ours, fast = processes.best(3, runner, partial(runner, "--preset", "fast"))
    theirs = runner(program=release)
    name = f"extract on squality, --workers {workers}"
    note(f"{name}: {ours}; --preset fast: {fast}; the release: {theirs}")
    figure(f"{name}, times the release", theirs.seconds / ours.seconds, least=floor)
    figure(f"{name}, MB of the largest process", ours.largest, most=250)


def test_two_short_documents(release, figure, note):
    runner = extract(*sorted((processes.ROOT / "examples/tortoise-and-hare").iterdir())[:2])
    ours, theirs = processes.best(5, runner, partial(runner, program=release))
    note(f"extract, two short documents: {ours}; the release: {theirs}")
    figure(
        "extract, two short documents, times the release", theirs.seconds / ours.seconds, least=3
    )


def test_one_large_group(data, tmp_path, figure, note):
    books = (
        {"doc": k, "sentences": verses} for k, verses in enumerate(corpora.books(data, 3000)[:2])
    )
    runner = extract(corpora.write(tmp_path / "books.jsonl", books))
    serial, parallel = processes.best(2, *(partial(runner, "--workers", count) for count in (1, 2)))
    note(f"extract, two books of 3,000 verses: {parallel}; one worker: {serial}")
    figure(
        "extract, one group, two workers against one", serial.seconds / parallel.seconds, least=1.15
    )


def test_the_share_of_each_stage(data, tmp_path, monkeypatch, note):
    """In this process. What a whole process takes beyond the stages is start-up and files."""
    spent = Counter()

    def timed(stage, function):
        def wrapper(*arguments, **options):
            start = time.perf_counter()
            inner = spent.total()
            result = function(*arguments, **options)
            spent[stage] = time.perf_counter() - start - (spent.total() - inner) + spent[stage]
            return result

        return wrapper

    for stage, owner, name in STAGES:
        monkeypatch.setattr(owner, name, timed(stage, getattr(owner, name)))
    corpus = data / "sentences/squality.jsonl"
    assert not cli.main(["extract", str(corpus), "-o", str(tmp_path), "--workers=1"])
    assert len(read_records(tmp_path / "fragments.jsonl")) >= 2600
    whole = extract(corpus, "--workers", 1)().seconds
    spent["start-up, reading and writing"] = whole - spent.total()
    note("extract spends: " + "; ".join(f"{s} {t / whole:.0%}" for s, t in spent.most_common()))
