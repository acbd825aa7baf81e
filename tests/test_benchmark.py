import json

import pytest

from paraext import ParaextError
from paraext.benchmark import jobs, timing


@pytest.fixture(autouse=True)
def _small_jobs(monkeypatch):
    monkeypatch.setattr(timing, "LEAST_SECONDS", 0)
    monkeypatch.setattr(timing, "LEAST_ROUNDS", 1)
    monkeypatch.setattr(jobs, "SIZE", 60)
    monkeypatch.setattr(jobs, "PAIRS", 20)


def test_records(cli):
    records = {x["kernel"]: x for x in map(json.loads, cli("bench", "--json").out.splitlines())}
    assert {"pairwise", "progressive", "LCS constraint", "smoothing"} < records.keys()
    for record in records.values():
        assert record["speedup"] == round(record["python_seconds"] / record["seconds"], 1)
        assert record["instruction_set"] in ("AVX2", "portable")
    assert "Biopython" in records["pairwise"]["peers"]


def test_the_table_names_the_processor(cli):
    title, *_, last = cli("bench").out.splitlines()
    assert timing.processor() in title
    assert last.startswith("smoothing")


def test_a_library_that_is_missing_is_left_out():
    job = jobs.Job(
        "one", "1", lambda: 1, lambda: 1, {"absent": lambda: __import__("not_a_library")}
    )
    assert timing.measure(job).peers == {}


@pytest.mark.parametrize("wrong", [2, [1, 1]])
def test_runners_that_disagree_are_not_timed(wrong):
    with pytest.raises(ParaextError, match="different results"):
        timing.measure(jobs.Job("one", "1", lambda: 1, lambda: wrong))
