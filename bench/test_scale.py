"""The whole pipeline on large input. The figures are for two cores."""

import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import paraext
from bench import corpora, processes
from paraext.matching import evidence, similarity, windows
from paraext.model.sentences import Sentence
from tests.helpers import contents

LEXICAL = "--similarity", "lexical"


@pytest.fixture
def align(tmp_path):
    def run(records):
        corpus = corpora.write(tmp_path / "corpus.jsonl", records)
        taken = processes.paraext("align", corpus, "-o", tmp_path / "run", *LEXICAL, "--workers", 2)
        shutil.rmtree(tmp_path / "run")
        corpus.unlink()
        return taken

    return run


def test_a_million_sentences(data, align, note):
    tenth, whole = (align(corpora.recaps(data, count)) for count in (136, 1360))
    note("100,096 sentences, lexical: {:.1f} s, {:.0f} MB".format(*tenth))
    note("1,000,960 sentences, lexical: {:.1f} s, {:.0f} MB".format(*whole))
    assert whole[0] <= 60 and whole[1] <= 1000
    assert whole[0] <= 11 * tenth[0] and whole[1] <= 1.5 * tenth[1]


def test_large_groups(data, align, note):
    quarter, whole = (align(corpora.recaps(data, 1, documents)) for documents in (50, 100))
    note("One group of 50 documents: {:.1f} s, {:.0f} MB".format(*quarter))
    note("One group of 100 documents: {:.1f} s, {:.0f} MB".format(*whole))
    assert whole[0] / quarter[0] <= (100 * 99) / (50 * 49)


def command(data, tmp_path, name, workers):
    arguments = name, data / "sentences/squality.jsonl", "-o", tmp_path / "run", "--overwrite"
    return lambda: processes.paraext(*arguments, "--workers", workers)


def peer(data, name):
    return lambda: processes.python("-m", "bench.peers", name, data / "sentences/squality.jsonl")


@pytest.mark.parametrize("runner", ["paraext", "sentence-transformers and Python"])
def test_default_align(race, data, tmp_path, runner):
    ours = command(data, tmp_path, "align", 2), None
    race(
        "align, squality", runner, *(ours if runner == "paraext" else (peer(data, "script"), 3)), 1
    )


def test_default_extract(data, tmp_path, note):
    def copies(count):
        start = time.perf_counter()
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(lambda _: peer(data, "models")(), range(count)))
        return time.perf_counter() - start

    models, twice = copies(1), copies(2)
    note(f"Two copies of the models alone get {2 * models / twice:.2f} times as much done as one")
    one, two = (command(data, tmp_path, "extract", workers)() for workers in (1, 2))
    note(f"squality, the encoder and the parser alone: {models:.1f} s")
    note("extract, one worker: {:.1f} s, {:.0f} MB".format(*one))
    note("extract, two workers: {:.1f} s, {:.0f} MB".format(*two))
    assert one[0] <= 1.25 * models
    assert one[0] >= 1.7 * two[0]


def pairs(first, second):
    links = paraext.align([first, second], similarity="lexical").links
    return {(link.a.sentence, link.b.sentence) for link in links}


def lexical_vectors(texts, size=384):
    """sentweave takes dense vectors, so it gets a random projection of the lexical ones."""
    from scipy.sparse import csr_array

    rows, columns, values, shape = similarity.term_weights([Sentence(text) for text in texts])
    projection = np.random.default_rng(0).normal(size=(shape[1], size))
    return np.float32(csr_array((values, (rows, columns)), shape) @ projection)


@pytest.mark.parametrize("runner", ["paraext", "paraext, given the vectors", "sentweave"])
def test_books(race, data, note, runner):
    from bench.quality_links import vecalign
    from paraext.model.documents import make_group

    first, second, partners = corpora.books(data, 20_000)
    vectors = np.split(lexical_vectors(first + second), [len(first)])
    group = make_group("books", [first, second], vectors)

    def given():
        links = paraext.align(group, similarity="vec").links
        return {(link.a.sentence, link.b.sentence) for link in links}

    function, target = {
        "paraext": (lambda: pairs(first, second), None),
        "paraext, given the vectors": (given, None),
        "sentweave": (lambda: {(a[1], b[1]) for a, b, _ in vecalign(group)}, 5),
    }[runner]
    found = race("two books of 20,000 sentences", runner, function, target, rounds=1)
    right = len(found & {(k, index) for index, k in enumerate(partners)})
    note(f"Books, {runner}: precision {right / len(found):.3f}, recall {right / len(second):.3f}")


def test_books_fit_in_a_gigabyte(data, align, note):
    first, second, _ = corpora.books(data, 20_000)
    taken = align([{"doc": "a", "sentences": first}, {"doc": "b", "sentences": second}])
    note("Books, whole process: {:.1f} s, {:.0f} MB".format(*taken))
    assert taken[1] < 1000


def test_windows_agree_with_the_whole_matrix(data, monkeypatch, note):
    first, second, _ = corpora.books(data, 3_000)
    banded = pairs(first, second)
    for module in evidence, windows:
        monkeypatch.setattr(module, "WHOLE", 10**9)
    whole = pairs(first, second)
    agreement = len(banded & whole) / len(banded | whole)
    note(f"At 3,000 sentences, windows and the whole matrix share {agreement:.2%} of their links")
    assert agreement >= 0.99


def test_every_way_of_running_gives_the_same_bytes(data, tmp_path):
    from distributed import LocalCluster

    corpus = corpora.write(tmp_path / "corpus.jsonl", corpora.recaps(data, 40, 3, 10))

    def start(name, *options):
        arguments = "-m", "paraext", "extract", corpus, "-o", tmp_path / name, *map(str, options)
        return subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)

    def wait_for(name, groups, process):
        index = tmp_path / name / "unfinished/output/ledger.jsonl"
        while not (index.exists() and index.read_bytes().count(b"\n") >= groups):
            assert process.poll() is None
            time.sleep(0.01)

    assert start("one", "--workers", 1).wait() == start("two", "--workers", 2).wait() == 0
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        assert start("dask", "--scheduler", cluster.scheduler_address).wait() == 0
        process = start("dask, a worker killed", "--scheduler", cluster.scheduler_address)
        wait_for("dask, a worker killed", 5, process)
        processes.psutil.Process(cluster.workers[0].pid).kill()
        assert process.wait() == 0
    for kill in range(1, 11):
        wait_for("killed", 3 * kill, process := start("killed", "--workers", 1))
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert start("killed", "--workers", 2).wait() == 0
    expected = contents(tmp_path / "one")
    assert expected["fragments.jsonl"]
    for name in "two", "dask", "dask, a worker killed", "killed":
        assert contents(tmp_path / name) == expected, name
