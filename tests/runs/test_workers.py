"""Reading on workers, and small groups that share a task."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from paraext.engine import workers
from paraext.inputs import packing
from tests.helpers import contents
from tests.retellings import SENTENCES, voyage

LEXICAL = "--similarity", "lexical"


@pytest.fixture
def lines(monkeypatch):
    """Documents as raw text and as sentences, of which each is a batch."""
    monkeypatch.setattr(packing, "BATCH_BYTES", 1)
    monkeypatch.setattr(packing, "FEWEST_BATCHES", 4)
    return [
        {"group": k, "doc": doc} | ({"text": " ".join(texts)} if k % 2 else {"sentences": texts})
        for k in range(8)
        for doc, texts in voyage(SENTENCES[k:]).items()
    ]


def test_workers_read_the_same_corpus(cli, jsonl, lines, tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    for doc, texts in voyage().items():
        (folder / f"{doc}.txt").write_text(" ".join(texts))
    for count in 1, 2:
        cli(
            "align",
            jsonl(*lines),
            folder,
            "-o",
            tmp_path / str(count),
            "--workers",
            count,
            *LEXICAL,
        )
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_fault_that_a_worker_finds_leaves_nothing(cli, jsonl, lines, tmp_path):
    path = jsonl(*lines, {"group": 9, "doc": "last"})
    printed = cli("align", path, "-o", tmp_path / "run", "--workers", 2, *LEXICAL, status=2)
    assert f"{path}:17: a document needs" in printed.err
    assert not (tmp_path / "run").exists()


def test_an_item_that_fails_spares_the_others_of_its_task():
    with ThreadPoolExecutor(2) as pool:
        mapped = workers.Workers(pool, 2).map
        results = mapped(lambda n: 6 // n, [1, 0, 2, 3, 0], lambda *_: "failed", lambda _: 0.3)
        assert list(results) == [6, "failed", 3, 2, "failed"]


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(workers, "sys", type(sys)("sys"))
    workers.sys.platform = "win32"
    with workers.processes(200, 1000) as started:  # None starts before it has a task.
        assert (started.size, started.threads) == (61, 3)
