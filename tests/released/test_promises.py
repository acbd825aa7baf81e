"""What was written against a release, or stored by it, still works."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import pytest

import paraext
from paraext import pivot
from paraext.words.hmm import WordModel
from paraext.words.training import train
from tests.helpers import contents
from tests.manual import ROOT, code_in, run_examples

STORED = Path(__file__).parent / "stored"
MANUAL = json.loads((STORED / "manual-105d675.json").read_text(encoding="utf-8"))
UPGRADE_STEPS = {" --all-columns": ""}  # Each is in CHANGELOG.md.


def has_changed(page):
    """tests/test_docs.py runs the examples that today's manual still has."""
    return not (ROOT / page).exists() or any(
        code_in(ROOT / page, language).splitlines() != lines
        for language, lines in MANUAL[page].items()
    )


@pytest.mark.parametrize("page", list(filter(has_changed, MANUAL)))
def test_the_released_manuals_examples_run(page, cli, tmp_path, monkeypatch):
    shell, python = ("\n".join(MANUAL[page][language]) for language in ("sh", "python"))
    for old, new in UPGRADE_STEPS.items():
        shell = shell.replace(old, new)
    run_examples(shell, python, cli, tmp_path, monkeypatch)


def test_the_types_that_the_manual_names_are_where_it_says():
    from paraext.coref.replacements import Replacement
    from paraext.parsing.ud import from_ud
    from paraext.trees import Parse
    from paraext.words.links import WordLinks

    assert Parse([-1], ["root"], ["VERB"], ["VB"], ["go"]).lemmas == ["go"]
    assert WordLinks._fields[:4] == ("pairs", "scores", "a", "b")
    assert Replacement._fields == ("pronoun", "antecedent")
    assert callable(from_ud)


def sheet(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("run", "kind"),
    [(1, "links"), (1, "fragments"), (2, "links"), (2, "fragments"), (2, "segments")],
)
def test_a_run_exports_what_its_release_did(cli, run, kind):
    flags = [] if kind == "links" else [f"--{kind}"]
    rows = sheet(cli("export", STORED / f"run-{run}", "--format", "csv", *flags).out)
    expected = sheet((STORED / f"run-{run}.{kind}.csv").read_text(encoding="utf-8"))
    assert [{key: cell for key, cell in row.items() if cell} for row in rows] == expected != []


@pytest.mark.parametrize("name", ["run-1", "run-2"])
def test_a_run_opens_whole_and_is_left_as_it_is(cli, tmp_path, name):
    folder = shutil.copytree(STORED / name, tmp_path / "run")
    run = paraext.load_run(folder)
    assert [result.group for result in run] == ["ferry", "lone", "void", "words"]
    for kind in "links", "fragments", "segments":
        path = folder / f"{kind}.jsonl"
        lines = path.read_bytes().splitlines() if path.exists() else []
        loaded = [asdict(pair) for result in run for pair in getattr(result, kind)]
        for pair, record in zip(loaded, map(json.loads, lines), strict=True):
            assert {key: pair[key] for key in record} == record
    documents = [document for result in run for document in result.documents]
    assert sum(len(document.sentences) for document in documents) == 13
    assert sum(len(result.table) for result in run) == run.manifest["counts"]["rows"]
    word_links = cli("export", folder, "--format", "pharaoh").out
    assert word_links.count("0-0") == run.manifest["counts"]["links"]
    cli("report", folder)
    assert contents(folder).items() > contents(STORED / name).items()


def test_the_links_that_were_accepted_in_run_folder_2_are_marked():
    links = [link for result in paraext.load_run(STORED / "run-2") for link in result.links]
    reviewed = [(link.group, link.a.sentence) for link in links if link.reviewed]
    assert reviewed == [("ferry", 1), ("words", 1)]


def test_corrections_1(cli):
    options = "--format", "csv", "--corrections", STORED / "corrections-1.jsonl"
    printed = cli("export", STORED / "run-1", *options).out
    stored = (STORED / "run-1.corrected.csv").read_text()
    assert [line.rpartition(",")[0] for line in printed.splitlines()] == stored.splitlines()


def test_word_model_1(cli):
    options = "--word-model", STORED / "words-1.npz", "--scores"
    printed = cli("words", STORED / "pairs.jsonl", *options).out
    assert printed == (STORED / "words-1.txt").read_text()


def test_pivot_table_1(cli):
    printed = cli("pivot", "export", STORED / "table-1.sqlite", "--format", "tsv").out
    assert printed.encode() == (STORED / "table-1.tsv").read_bytes()
    with pivot.Table(STORED / "table-1.sqlite", ranking="probability") as table:
        assert table.lookup("dog")[0].paraphrase == "hound"


def test_pivot_table_1_with_rules(cli):
    printed = cli("pivot", "rules", STORED / "table-1-rules.sqlite").out
    assert printed.encode() == (STORED / "table-1-rules.jsonl").read_bytes()


def test_a_table_of_format_1_is_asked_in_the_spelling_that_it_has(tmp_path):
    path = shutil.copy(STORED / "table-1.sqlite", tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE phrases SET text = 'fresno can' WHERE text = 'dog'")
    with pivot.Table(path, ranking="probability") as table:
        assert table.lookup("Fresno CA")[0].paraphrase == "hound"


def test_a_word_model_of_format_1_knows_wo_as_it_was_trained(tmp_path):
    model = train([(["will", "x"], ["where", "y"]), (["will", "z"], ["where", "q"])] * 5)
    replace(model, format_version=1).save(tmp_path / "old.npz")
    old = WordModel.load(tmp_path / "old.npz")
    assert old.numbering()["Wo"] == old.vocabulary["will"] != model.numbering()["Wo"]
