"""Damage gets a message that names the file. The texts are model-written, or random words."""

import gzip
import io
import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pytest

import paraext
from paraext.engine import group
from paraext.files import reading
from paraext.pivot.syntax.constituency import DEEPEST
from tests.helpers import encoder_folder
from tests.released.test_promises import STORED
from tests.runs.corpora import LEXICAL

CORPUS, QUICK = STORED / "corpus.jsonl", (*LEXICAL, "--workers", 1)
TRAINED = "--aligner", "hmm", "--fragments", "ngram"


@pytest.fixture(params=["format 1", "format 2"])
def folder(request, cli, tmp_path):
    if request.param == "format 1":
        return shutil.copytree(STORED / "run-1", tmp_path / "run")
    cli("extract", CORPUS, "-o", tmp_path / "run", *QUICK, *TRAINED)
    return tmp_path / "run"


def edit(path, change):
    path.write_bytes(b"".join(change(path.read_bytes().splitlines(keepends=True))))


CHANGES = {
    "cut at a line": lambda lines: lines[:-1],
    "cut in a line": lambda lines: [*lines[:-1], lines[-1][:-2]],
    "re-sorted": lambda lines: lines[::-1],
    "one line twice": lambda lines: [lines[0], *lines[:-1]],
    "a key lost": lambda lines: [line.replace(b'"group"', b'"grp"') for line in lines],
    "not text": lambda lines: [b"\xff\xfe\0", *lines],
}


@pytest.mark.parametrize("change", CHANGES)
def test_every_reader_notices_a_changed_file(cli, folder, tmp_path, change):
    for name in "links.jsonl", "sentences.jsonl", "table.jsonl", "run.json":
        whole = (folder / name).read_bytes()
        edit(folder / name, CHANGES[change])
        for command in (
            ["export", folder, "--format", "csv"],
            ["sample", folder],
            ["words", folder / "links.jsonl"],
            ["fragments", folder],
            ["report", folder],
            ["pivot", "build", "-o", tmp_path / "table", "--run", folder],
        ):
            printed = cli(*command, status=2)
            assert name in printed.err and "damaged" in printed.err and not printed.out
        with pytest.raises(paraext.InputError, match=name):
            paraext.load_run(folder)
        (folder / name).write_bytes(whole)


def test_a_missing_file_is_named(cli, folder):
    (folder / "fragments.jsonl").unlink()
    assert "no fragments.jsonl" in cli("export", folder, "--format", "csv", status=2).err


def test_a_checksum_notices_one_changed_letter(cli, run, tmp_path):
    run("run")
    edit(tmp_path / "run/links.jsonl", lambda lines: [lines[0].replace(b" w", b" v"), *lines[1:]])
    assert "links.jsonl is damaged: it has changed" in cli("sample", tmp_path / "run", status=2).err


def test_other_line_ends_are_no_damage(folder):
    whole = list(paraext.load_run(folder))
    for path in folder.glob("*.json*"):
        edit(
            path, lambda lines: [b"\xef\xbb\xbf", *(line[:-1] + b"\r\n" for line in lines), b"\r\n"]
        )
    assert list(paraext.load_run(folder)) == whole


@pytest.mark.parametrize("name", ["job.json", "output/ledger.jsonl"])
@pytest.mark.parametrize("text", [b"{]\n", b"[]\n", b'{"sizes": 1}\n', b"\xff\n"])
def test_a_damaged_unfinished_run(run, interrupt, tmp_path, name, text):
    interrupt(group, "process_sentences", 3)
    run("run", status=130)
    edit(tmp_path / "run/unfinished" / name, lambda lines: [text, *lines[1:]])
    printed = run("run", status=2)
    assert name in printed and "is damaged" in printed


def test_a_ledger_with_a_changed_count_is_noticed_and_can_be_dropped(run, interrupt, tmp_path):
    interrupt(group, "process_sentences", 3)
    run("run", status=130)
    index = tmp_path / "run/unfinished/output/ledger.jsonl"
    index.write_bytes(index.read_bytes().replace(b'"documents": 3', b'"documents": 4'))
    assert "ledger.jsonl:1 is damaged" in run("run", status=2)
    assert run("run", "--overwrite") == run("whole")


def flipped(data, seed):
    rng, data = random.Random(seed), bytearray(data)
    for _ in range(8):
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return data


def test_a_damaged_word_model(cli, tmp_path):
    whole, path = (STORED / "words-1.npz").read_bytes(), tmp_path / "model.npz"
    command = "words", STORED / "pairs.jsonl", "--word-model", path
    for data in b"", whole[:-40], *(flipped(whole, seed) for seed in range(10)):
        path.write_bytes(data)
        assert "model.npz" in cli(*command, status=2).err
    arrays = dict(np.load(STORED / "words-1.npz"))
    for name in "rows", "columns", "lexicon":
        np.savez(path, **arrays | {name: arrays[name].astype(np.float64)})
        assert "model.npz" in cli(*command, status=2).err


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM about",
        "UPDATE about SET json = '{'",
        "UPDATE about SET json = '{}'",
        "UPDATE entries SET entries = x'0102'",
        "UPDATE entries SET entries = NULL",
        "DELETE FROM phrases WHERE text = 'hound'",
        "DELETE FROM labels",
        "DROP TABLE entries",
    ],
)
def test_a_damaged_table(cli, tmp_path, statement):
    path = shutil.copy(STORED / "table-1.sqlite", tmp_path / "table.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    for command in ["export", path, "--format", "tsv"], ["lookup", path, "dog"]:
        assert "table.sqlite is damaged" in cli("pivot", *command, status=2).err


def test_a_table_cut_short(cli, tmp_path):
    (tmp_path / "table").write_bytes((STORED / "table-1.sqlite").read_bytes()[:-100])
    assert "table is damaged" in cli("pivot", "lookup", tmp_path / "table", "dog", status=2).err


def test_paths_that_are_not_utf_8_work_or_are_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", printed := io.TextIOWrapper(io.BytesIO()))
    odd = tmp_path / os.fsdecode(b"caf\xe9")
    odd.mkdir()
    for name in "a.txt", "b.txt":
        (odd / name).write_text("The ferry left at dawn.\n")
    assert "caf\\xe9/a.txt: the name is not UTF-8" in cli("align", odd, "-o", odd, status=2).err
    corpus, files = shutil.copy(CORPUS, odd), [odd / "a.txt", odd / "b.txt"]
    cli("extract", corpus, "-o", odd / "run", *QUICK, "--fragments", "ngram", "--train", *files)
    cli("report", odd / "run")
    assert printed.buffer.getvalue().endswith(os.fsencode(odd / "run/report.html\n"))
    cli("export", odd / "run", "--format", "pharaoh")
    encoder_folder(odd)
    for command in (
        ["align", corpus, "-o", tmp_path / "run", "--encoder", odd, "--workers", 1],
        ["pivot", "build", "-o", odd / "table", "--run", odd / "run"],
    ):
        assert "caf\\" in cli(*command, status=2).err
    cli("pivot", "build", "-o", tmp_path / "table", "--run", (odd / "run").rename(odd / odd.name))
    cli("pivot", "export", (tmp_path / "table").rename(odd / "table"), "--format", "tsv")


@pytest.mark.parametrize(("depth", "status"), [(DEEPEST - 1, 0), (300, 2), (5000, 2)])
def test_a_deep_tree(cli, tmp_path, depth, status):
    (tmp_path / "en.mrg").write_text("(NP " * depth + "(NN dog)" + ")" * depth + "\n")
    (tmp_path / "en").write_text("dog\n")
    (tmp_path / "de").write_text("Hund\n")
    paths = [tmp_path / name for name in ("table", "en", "de", "en.mrg")]
    arguments = "-o", paths[0], "--bitext", *paths[1:3], "--trees", paths[3], "--workers", 1
    printed = cli("pivot", "build", *arguments, status=status)
    assert ("en.mrg:1: a tree may be at most" in printed.err) == bool(status)


@pytest.mark.parametrize("marker", ["- ", "> ", "1. "])
def test_deep_markdown_keeps_its_text_or_is_refused(tmp_path, marker):
    def read(depth):
        (tmp_path / "a.md").write_text(f"First came fog.\n\n{marker * depth}Then came rain.\n")
        return next(iter(paraext.read_corpus(tmp_path / "a.md"))).documents[0].sentences

    assert read(10) == read(100) == ["First came fog.", "Then came rain."]
    with pytest.raises(paraext.InputError, match=r"a\.md: line 3 is nested too deeply"):
        read(300)


@pytest.mark.parametrize(("name", "unit"), [("a.txt.gz", b"a "), ("a.jsonl.gz", b"\n\n")])
def test_a_gzip_file_that_unpacks_without_end(tmp_path, name, unit):
    (tmp_path / name).write_bytes(gzip.compress(unit * (1 << 22)) * 1000)
    with pytest.raises(paraext.InputError, match=f"{name} unpacks to over"):
        paraext.read_corpus(tmp_path / name)


@pytest.mark.parametrize(("text", "what"), [("word " * 30, "1: a line"), ("word\n" * 30, " a doc")])
def test_text_past_the_limit_is_not_read_on(tmp_path, monkeypatch, text, what):
    monkeypatch.setattr(reading, "MOST_CHARACTERS", 100)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(paraext.InputError, match=f"a.txt.gz:{what}"):
        paraext.read_corpus(tmp_path / "a.txt.gz")
