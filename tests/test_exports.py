"""What leaves paraext, and that users' text stays text there."""

import csv
import io
import logging
import os
import socket
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import paraext
from paraext.files.tables import unguard_cell
from tests.conftest import EXAMPLES
from tests.helpers import records
from tests.report.runs import write_run

NAMES = ["=1+1", "</script><img onerror=x>\t|||\n\x01"]
TEXTS = [
    ["=1+1 <img onerror=x> said the farmer,\nwho sold a new ||| red tractor\tat the fair in May."],
    ["+2 </script> on a sad day,\r\nthe farmer sold a new ||| red tractor\tat the fair."],
]


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    import json

    from paraext.cli import main

    folder = tmp_path_factory.mktemp("hostile")
    lines = ({"group": "@g", "doc": n, "sentences": t} for n, t in zip(NAMES, TEXTS, strict=True))
    (folder / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    options = "--fragments", "lcs", "--min-score", "0.1"
    assert main(["extract", str(folder / "c.jsonl"), "-o", str(folder / "run"), *options]) == 0
    return folder / "run"


@pytest.mark.parametrize(("name", "separator"), [("csv", ","), ("tsv", "\t")])
@pytest.mark.parametrize("kind", ["links", "fragments"])
def test_sheets_are_safe_and_lose_nothing(cli, hostile, name, separator, kind):
    out = cli("export", hostile, "--format", name, *["--fragments"] * (kind == "fragments")).out
    rows = list(csv.DictReader(io.StringIO(out, newline=""), delimiter=separator))
    assert rows
    for row, record in zip(rows, records(hostile / f"{kind}.jsonl"), strict=True):
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row.values())
        for side in "ab":
            assert unguard_cell(row[f"text_{side}"]) == record[side]["text"]
            assert unguard_cell(row[f"doc_{side}"]) == record[side]["doc"]


def test_tmx_loads_in_translate_toolkit(cli, hostile, example_run):
    from translate.storage.tmx import tmxfile

    for run in example_run, hostile:
        out = cli("export", run, "--format", "tmx").out
        links = [(link["a"]["text"], link["b"]["text"]) for link in records(run / "links.jsonl")]
        assert [(u.source, u.target) for u in tmxfile.parsestring(out.encode()).units] == links
    assert {node.tag for node in ElementTree.fromstring(out).iter()} == {
        "tmx",
        "header",
        "body",
        "tu",
        "tuv",
        "prop",
        "seg",
    }


def test_ppdb_lines_keep_their_six_fields(cli, hostile):
    lines = cli("export", hostile, "--format", "ppdb").out.splitlines()
    assert {len(line.split("|||")) for line in lines} == {6}
    assert "&#124;" in "".join(lines)


def test_pharaoh_links_index_their_token_files(cli, example_run, hostile, tmp_path):
    for run in example_run, hostile:
        lines = cli("export", run, "--format", "pharaoh", "--tokens", tmp_path).out.splitlines()
        a, b = ((tmp_path / f"tokens.{side}.txt").read_text().splitlines() for side in "ab")
        assert len(lines) == len(a) == len(b) == len(records(run / "links.jsonl"))
    linked = {
        (a[0].split()[int(i)], b[0].split()[int(j)])
        for i, j in (k.split("-") for k in lines[0].split())
    }
    assert {("tractor", "tractor"), ("farmer", "farmer")} <= linked


def test_pharaoh_uses_given_tokens_and_the_trained_model(cli, jsonl, tmp_path):
    tokens = [["The", "well-known", "king", "died"], ["The", "well-known", "king", "fell"]]
    corpus = jsonl(*({"doc": k, "sentences": [words]} for k, words in enumerate(tokens)))
    options = "--similarity", "lexical", "--aligner", "hmm", "--fragments", "ngram"
    cli("extract", corpus, "-o", tmp_path / "run", *options)
    assert cli("export", tmp_path / "run", "--format", "pharaoh").out.startswith("0-0 1-1 2-2")
    assert (tmp_path / "run/tokens.a.txt").read_text() == "The well-known king died\n"


def test_the_phrase_list_counts_each_place_once(cli, example_run, tmp_path):
    def counts(run):
        printed = cli("export", run, "--format", "phrases").out
        rows = csv.DictReader(io.StringIO(printed), delimiter="\t")
        return {(row["phrase"], row["paraphrase"]): int(row["count"]) for row in rows}

    def turned(link):
        a, b = (replace(side, text=side.text.replace("the ", "The ")) for side in (link.a, link.b))
        return replace(link, a=b, b=a)

    once, run = counts(example_run), paraext.load_run(example_run)
    assert len(once) <= sum(once.values()) < run.manifest["counts"]["fragments"]
    both = (replace(r, fragments=[*r.fragments, *map(turned, r.fragments)]) for r in run)
    assert counts(write_run(tmp_path / "run", both)) == once


@pytest.mark.parametrize("kind", ["sentences", "table", "links", "fragments"])
def test_records_load_in_pandas_and_datasets(example_run, tmp_path, kind):
    import datasets
    import pandas

    path = example_run / f"{kind}.jsonl"
    assert pandas.read_json(path, lines=True, precise_float=True).to_dict("records") == records(
        path
    )
    assert datasets.Dataset.from_json(str(path), cache_dir=tmp_path).to_list() == records(path)


def test_results_show_as_text_and_as_a_table():
    class Page(HTMLParser):
        def handle_starttag(self, tag, _):
            tags.add(tag)

        def handle_data(self, data):
            texts.append(data)

    tags, texts = set(), []
    result = paraext.align(dict(zip(NAMES, TEXTS, strict=True)), similarity="lexical")
    Page().feed(result._repr_html_())
    assert tags == {"div", "table", "caption", "thead", "tbody", "tr", "th", "td"}
    assert {*NAMES, TEXTS[0][0]} <= set(texts)
    assert str(result).endswith(str(result.links[0]))
    assert str(result.links[0]).count("\n") == 1


def test_the_library_prints_nothing(capfd, caplog):
    caplog.set_level(logging.DEBUG, "paraext")
    assert paraext.extract(["", *TEXTS]).skipped
    assert capfd.readouterr() == ("", "")


def paraext_process(*arguments, **options):
    command = [sys.executable, "-m", "paraext", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_closed_pipe_ends_quietly(example_run):
    with paraext_process("export", example_run, "--format", "tmx") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_without_a_network_the_error_names_the_ways_out(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{unanswered.getsockname()[1]}", "NO_PROXY": "*"}
        environment = os.environ | hub | {"HF_HOME": str(tmp_path / "hub")}
        process = paraext_process("align", EXAMPLES, "-o", tmp_path / "run", env=environment)
        message = process.communicate()[1].decode()
    assert process.returncode == 2
    assert "--similarity lexical" in message and "--encoder FOLDER" in message
    assert "Traceback" not in message
