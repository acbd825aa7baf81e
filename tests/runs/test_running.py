"""Workers, clusters, resuming and limits. The texts are random words."""

import json
import os
import pickle
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import filelock
import pytest
from distributed import Client, LocalCluster

import paraext
from paraext.base.process import dedicate_process
from paraext.engine import group as steps
from paraext.engine import limits
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.workers import Workers
from paraext.runs.ledger import Ledger
from tests.conftest import EXAMPLES
from tests.helpers import contents
from tests.runs.corpora import LEXICAL, corpus_records, retellings


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options, **quiet) as cluster:
        with Client(cluster, set_as_default=False) as client:
            client.run(dedicate_process)
        yield cluster


def test_workers_and_line_order_change_no_byte(run, jsonl):
    lines = corpus_records(12)
    random.Random(0).shuffle(lines)
    shuffled = jsonl(*lines, name="shuffled.jsonl")
    assert run("two", "--workers", 2, source=shuffled) == run("one")
    assert run("one", "--overwrite")["links.jsonl"].count(b"\n") > 1000


def test_the_default_extract_is_the_same_on_a_cluster(cli, cluster, example_run, tmp_path):
    cli("extract", EXAMPLES, "-o", tmp_path, "--scheduler", cluster.scheduler_address)
    assert contents(tmp_path) == contents(example_run)


def test_training_runs_on_the_client_and_says_so(cli, run, cluster, corpus, tmp_path):
    options = "--aligner", "hmm", "--fragments", "ngram"
    address = "--scheduler", cluster.scheduler_address
    printed = cli("extract", corpus, "-o", tmp_path / "dask", *LEXICAL, *options, *address)
    assert "in this process" in printed.err
    assert contents(tmp_path / "dask") == run("one", *options, command="extract")


def started(corpus, folder, *options):
    """A process that has finished at least one more group."""
    index = folder / "unfinished/output/ledger.jsonl"
    before = index.stat().st_size if index.exists() else 0
    command = [sys.executable, "-m", "paraext", "align", corpus, "-o", folder, *LEXICAL, *options]
    # A background job inherits a deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    process = subprocess.Popen(command, preexec_fn=hear, **pipes)
    while not (index.exists() and index.stat().st_size > before):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    return process


def test_a_cluster_survives_a_killed_worker(run, cluster, jsonl, tmp_path):
    large = jsonl(*corpus_records(100), name="large.jsonl")
    process = started(large, tmp_path / "dask", "--scheduler", cluster.scheduler_address)
    os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)
    process.communicate()
    assert process.returncode == 0
    assert contents(tmp_path / "dask") == run("one", source=large)


def test_a_killed_run_resumes_to_the_same_bytes(run, jsonl, tmp_path):
    large = jsonl(*corpus_records(300), name="large.jsonl")
    for sent, workers in (signal.SIGKILL, "1"), (signal.SIGKILL, "2"), (signal.SIGINT, "2"):
        process = started(large, tmp_path / "cut", "--workers", workers)
        process.send_signal(sent)
        assert b"Traceback" not in process.communicate(timeout=60)[1]  # No worker keeps the pipe.
        assert not (tmp_path / "cut/run.json").exists()
    assert run("cut", source=large) == run("whole", source=large)


@pytest.mark.parametrize("options", [(), ("--aligner", "hmm", "--fragments", "ngram")])
def test_finished_groups_are_not_done_again(run, interrupt, options):
    command = "extract" if options else "align"
    whole = run("whole", *options, command=command)
    calls = interrupt(steps, "process_sentences", 8)
    run("cut", *options, command=command, status=130)
    assert run("cut", *options, command=command) == whole
    assert len(calls) == 13


def test_a_full_disk_stops_the_run_and_loses_nothing(run, interrupt):
    from paraext.runs import ledger

    whole = run("whole")
    interrupt(ledger, "_write", 23, OSError(28, "No space left on device"))
    assert "No space left" in run("cut", status=2)
    assert run("cut") == whole


@pytest.mark.parametrize("nth", range(2, 8))
@pytest.mark.parametrize("then", [(), ("--min-score", 0.8, "--overwrite")])
def test_a_crash_while_publishing_is_mended(run, interrupt, tmp_path, nth, then):
    whole, old = run("whole", *then), run("cut", "--min-score", 0.9)
    interrupt(Path, "replace", nth)
    run("cut", "--overwrite", status=130)
    left = {name: (tmp_path / "cut" / name) for name in old}
    assert not left["run.json"].exists() or all(left[n].read_bytes() == old[n] for n in old)
    assert run("cut", *then) == whole


def test_the_old_run_stays_whole_until_the_new_one_is(run, interrupt, tmp_path):
    old = run("run")
    interrupt(steps, "process_sentences", 3)
    run("run", "--overwrite", "--min-score", 0.9, status=130)
    assert all((tmp_path / "run" / name).read_bytes() == data for name, data in old.items())


def test_changed_settings_or_input_are_noticed(run, interrupt, jsonl):
    interrupt(steps, "process_sentences", 3)
    run("cut", status=130)
    assert "its min_score was 0.45" in run("cut", "--min-score", 0.2, status=2)
    other = jsonl(*corpus_records(11), name="other.jsonl")
    assert "input has changed" in run("cut", source=other, status=2)
    assert run("cut", "--overwrite", source=other) == run("fresh", source=other)


def test_two_processes_cannot_write_one_run(run, tmp_path):
    with filelock.FileLock(tmp_path / "run/.lock"):
        assert "another process is writing" in run("run", status=2)


def test_a_run_does_not_overwrite_its_input(cli, jsonl, tmp_path):
    source = jsonl(*corpus_records(1), name="sentences.jsonl")
    assert "its own input" in cli("align", source, "-o", tmp_path, "--overwrite", status=2).err


def test_a_failed_group_is_listed_and_the_others_finish(run, interrupt, tmp_path):
    interrupt(steps, "process_sentences", 3, MemoryError("too large"))
    assert "failed '2': MemoryError: too large" in run("run", status=1)
    manifest = json.loads((tmp_path / "run/run.json").read_text())
    assert [entry["group"] for entry in manifest["failed"]] == ["2"]
    assert manifest["counts"]["groups"] == 11


@pytest.mark.parametrize("options", [(), ("--aligner", "hmm", "--fragments", "ngram")])
def test_a_failed_group_is_tried_again(run, interrupt, options):
    attempt = partial(run, command="extract" if options else "align")
    whole = attempt("whole", *options)
    calls = interrupt(steps, "process_sentences", 3, MemoryError())
    attempt("run", *options, status=1)
    assert "its min_score was" in attempt("run", *options, "--min-score", 0.2, status=2)
    assert attempt("run", *options) == whole
    assert len(calls) == (24 if options else 13)  # A word model needs every group's links again.
    assert "--overwrite" in attempt("run", *options, status=2)


def test_a_group_that_failed_before_an_interruption_is_tried_again(run, interrupt):
    whole = run("whole")
    interrupt(steps, "process_sentences", 3, MemoryError())
    interrupt(steps, "process_sentences", 6)
    run("run", status=130)
    assert run("run") == whole


def test_a_group_that_failed_on_a_cluster_is_tried_again(run, cluster):
    def allow(documents):
        from paraext.engine import limits

        limits.GROUP = documents

    address = "--scheduler", cluster.scheduler_address
    with Client(cluster, set_as_default=False) as client:
        client.run(allow, 2)
        try:
            assert "failed '0'" in run("run", *address, status=1)
        finally:
            client.run(allow, limits.GROUP)
    assert run("run", *address) == run("whole")


def test_a_ledger_keeps_only_what_its_files_bear_out(tmp_path):
    ledger = Ledger(tmp_path, ["data"])
    for text in b"one", b"two", b"three":
        ledger.append({"data": [text]}, {})
    ledger.close()
    (tmp_path / "data").write_bytes(b"onetwoth\0\0\0")
    ledger = Ledger(tmp_path, ["data"])
    ledger.append({"data": [b"fo", b"ur"]}, {})
    ledger.close()
    assert list(ledger.read("data")) == [b"one", b"two", b"four"]


@pytest.mark.parametrize(
    ("documents", "method", "message"),
    [
        ([["a" * (limits.SENTENCE + 1)], ["b"]], "posterior", "sentence 0 of document '0'"),
        ([["a"] * (limits.DOCUMENT + 1), ["b"]], "posterior", "200,001 sentences"),
        ([["a"]] * (limits.GROUP + 1), "posterior", "1,001 documents"),
        ([["a"] * 100] * 500, "posterior", "sentences × other documents"),
        ([["a"] * 8000] * 2, "msa", "posterior method takes more"),
    ],
)
def test_input_past_a_limit_is_refused(documents, method, message):
    with pytest.raises(paraext.InputError, match=message):
        paraext.align(documents, method=method, similarity="lexical")


def test_threads_and_process_pools_give_the_same_links():
    pipeline, groups = paraext.Pipeline(similarity="lexical"), {k: retellings(k) for k in range(9)}
    expected = [result.links for result in pipeline.align_groups(groups)]
    for pool in ThreadPoolExecutor(4), ProcessPoolExecutor(2, get_context("spawn")):
        with pool:
            assert [r.links for r in pipeline.align_groups(groups, executor=pool)] == expected
            direct = pool.map(pipeline.align, groups.values())
            assert [len(result.links) for result in direct] == list(map(len, expected))


def test_a_process_keeps_the_models_of_a_plan_that_it_gets_again():
    sent = pickle.dumps(make_plan(Settings(), "align"))
    first, second = (pickle.loads(sent).sentences.encoder.loaded for _ in range(2))
    assert first is second


def test_tasks_in_flight_are_bounded():
    taken = []
    with ThreadPoolExecutor(2) as pool:
        results = Workers(pool, 2).map(str, (taken.append(k) or k for k in range(1000)))
        assert next(results) == "0"
    assert len(taken) == 16


def test_windows_give_the_links_of_the_whole_matrix_across_a_missing_chapter(monkeypatch):
    from paraext.matching import evidence, windows

    first, second = retellings(0, 2, 1700)
    documents = [first, second[:500] + second[900:]]

    def found():
        links = paraext.align(documents, similarity="lexical").links
        return {(link.a.sentence, link.b.sentence) for link in links}

    banded = found()
    for module in evidence, windows:
        monkeypatch.setattr(module, "WHOLE", 10**9)
    assert banded == found() == {(k + 400 * (k >= 500), k) for k in range(1300)}


def test_a_group_with_more_documents_than_witnesses_links_every_pair():
    links = paraext.align(retellings(0, 14, 12), similarity="lexical").links
    assert len(links) == 14 * 13 // 2 * 12
    assert all(link.a.sentence == link.b.sentence for link in links)
