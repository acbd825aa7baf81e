"""Runs that reopen. The texts are model-written, or random words."""

import csv
import io
import json
import tracemalloc
from collections import Counter
from dataclasses import fields

import pytest

import paraext
from paraext.engine.keywords import Keywords
from paraext.engine.settings import Settings
from paraext.inputs.sources import Reader
from paraext.inputs.store import ReaderKeywords
from paraext.runs import word_links
from tests.conftest import EXAMPLES
from tests.helpers import records
from tests.released.test_promises import STORED
from tests.runs.corpora import LEXICAL, corpus_records


def test_a_run_gives_the_results_of_the_same_call_in_python(example_run):
    direct = list(paraext.Pipeline().extract_groups(paraext.read_corpus(EXAMPLES)))
    run = paraext.load_run(str(example_run))
    assert list(run) == direct == [run[result.group] for result in direct]
    assert len(run) == len(direct) > 1
    assert all(result.links and result.fragments and result.table for result in run)


def test_so_does_one_with_tokens_and_skipped_groups(cli, tmp_path):
    cli("align", STORED / "corpus.jsonl", "-o", tmp_path, *LEXICAL, "--workers", 1)
    groups, run = paraext.read_corpus(STORED / "corpus.jsonl"), paraext.load_run(tmp_path)
    assert list(run) == list(paraext.Pipeline(similarity="lexical").align_groups(groups))
    assert run["void"].skipped and run["words"].documents[0].tokens
    assert "none" not in run
    with pytest.raises(KeyError):
        run["none"]


def test_one_group_is_in_memory(run, jsonl, tmp_path):
    def peak(groups):
        run(str(groups), source=jsonl(*corpus_records(groups)))
        opened = paraext.load_run(tmp_path / str(groups))
        tracemalloc.start()
        assert sum(len(result.links) for result in opened) > 50 * groups
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(40) < 1.3 * peak(4)


@pytest.mark.parametrize("kind", ["links", "fragments"])
def test_data_frames_have_the_rows_of_the_export(cli, example_run, kind):
    import pandas

    run, flags = paraext.load_run(example_run), ["--fragments"] * (kind == "fragments")
    frame = run.to_pandas(kind)
    printed = cli("export", run.folder, "--format", "csv", *flags).out
    header, *rows = csv.reader(io.StringIO(printed))
    assert list(frame.columns) == header
    assert list(frame["score"]) == [float(row[header.index("score")]) for row in rows] != []
    assert frame.equals(
        pandas.concat([result.to_pandas(kind) for result in run], ignore_index=True)
    )
    with pytest.raises(paraext.InputError, match="links, fragments"):
        run.to_pandas("rows")


def test_the_pair_commands_take_a_runs_links(cli, example_run, jsonl):
    links = records(example_run / "links.jsonl")[:12]
    assert cli("words", jsonl(*links)).out.count("\n") == 12
    found = list(map(json.loads, cli("fragments", jsonl(*links)).out.splitlines()))

    def origin(record):
        return record["group"], *((record[side]["doc"], record[side]["sentence"]) for side in "ab")

    assert set() < set(map(origin, found)) <= set(map(origin, links))
    assert "input.jsonl:1" in cli("words", jsonl({"a": {"doc": "x"}, "b": "y"}), status=2).err


def test_pharaoh_needs_no_file_that_the_model_was_trained_on(cli, run, corpus, jsonl, tmp_path):
    files = [tmp_path / name for name in ("a.txt", "b.txt")]
    for path, record in zip(files, records(corpus), strict=False):
        path.write_text("\n".join(record["sentences"]))
    run("run", "--train", *files, "--fragments", "ngram", command="extract")
    links = records(tmp_path / "run/links.jsonl")
    added = {"group": links[0]["group"], "a": links[0]["a"], "b": links[5]["b"]}
    expected = cli("words", jsonl(added, name="pair.jsonl"), "--train", *files).out.strip()
    for path in files:
        path.unlink()
    corrections = "--corrections", jsonl(added | {"verdict": "accept"}, name="added.jsonl")
    lines = cli("export", tmp_path / "run", "--format", "pharaoh", *corrections).out.splitlines()
    assert Counter(lines) == Counter([expected, *(link["word_links"] for link in links)])
    assert "".join(lines).count("-") > 100


def test_stored_word_links_need_no_aligner(cli, example_run, tmp_path, monkeypatch):
    monkeypatch.delattr(word_links, "make_plan")
    printed = cli("export", example_run, "--format", "pharaoh", "--tokens", tmp_path).out
    stored = [link["word_links"] for link in records(example_run / "links.jsonl")]
    assert printed.splitlines() == stored and all(stored)
    built = cli("pivot", "build", "--run", example_run, "-o", tmp_path / "table.db")
    assert "whole fragments only" not in built.err


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_word_links_and_relations_follow_the_sides_of_their_link(names):
    short, long = "The ferry sank.", "Sadly the old ferry sank."
    texts = [[short, "Nobody drowned."], ["It was night.", long, "Nobody drowned."]]
    changed, copied = paraext.extract(dict(zip(names, texts, strict=True))).links
    is_short_first = changed.a.text == short
    assert is_short_first == (names == "ab")
    assert changed.word_links == ("0-1 1-3 2-4 3-5" if is_short_first else "1-0 3-1 4-2 5-3")
    assert changed.relation == ("broader" if is_short_first else "narrower")
    assert copied.word_links == "0-0 1-1 2-2"


@pytest.mark.parametrize(("typed", "options"), [(Keywords, Settings), (ReaderKeywords, Reader)])
def test_every_option_is_typed(typed, options):
    assert list(typed.__annotations__) == [entry.name for entry in fields(options)]
