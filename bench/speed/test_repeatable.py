"""One corpus, run in every way there is."""

import signal
import subprocess
import sys
import time

from bench import corpora, processes
from tests.helpers import contents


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
        process = start("killed", "--workers", 1)
        wait_for("killed", 3 * kill, process)
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert start("killed", "--workers", 2).wait() == 0
    expected = contents(tmp_path / "one")
    assert expected["fragments.jsonl"]
    for name in "two", "dask", "dask, a worker killed", "killed":
        assert contents(tmp_path / name) == expected, name
