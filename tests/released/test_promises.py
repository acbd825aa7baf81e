"""What was written against a release, or stored by it, still works."""

import json
import shutil
from pathlib import Path

import pytest

import paraext
from paraext import pivot
from paraext.runs.records import FILES, serialise
from tests.helpers import contents
from tests.released.interface import interface

STORED = Path(__file__).parent / "stored"


def test_every_name_flag_and_argument_is_still_there():
    now = interface()
    for name, released in json.loads((STORED / "interface.json").read_text()).items():
        assert [part for part in now[name] if part in released] == released, name


def test_every_flag_is_still_an_option_in_python():
    released = json.loads((STORED / "interface.json").read_text())
    flags = [name.split("--")[1] for name in released if name.startswith("paraext extract --")]
    names = [flag.replace("-", "_") for flag in flags]
    reading = dict.fromkeys(names[names.index("input_format") : names.index("preset")])
    assert len(paraext.read_corpus(STORED / "corpus.jsonl", **reading)) == 4
    pipeline = paraext.Pipeline(**dict.fromkeys(names[names.index("preset") :]))
    assert len(pipeline.align([["The ferry left."], ["The ferry left."]]).links) == 1


@pytest.mark.parametrize(("kind", "flags"), [("links", []), ("fragments", ["--fragments"])])
def test_run_folder_1(cli, kind, flags):
    printed = cli("export", STORED / "run-1", "--format", "csv", *flags).out
    assert printed.encode() == (STORED / f"run-1.{kind}.csv").read_bytes()
    assert printed.count("\n") > 1


def test_run_folder_1_opens_whole_and_is_left_as_it_is(cli, tmp_path):
    folder = shutil.copytree(STORED / "run-1", tmp_path / "run")
    run, lines = paraext.load_run(folder), dict.fromkeys(FILES, b"")
    assert [result.group for result in run] == ["ferry", "lone", "void", "words"]
    for output in map(serialise, run):
        lines = {kind: lines[kind] + b"".join(output.lines[kind]) for kind in lines}
    assert not lines.pop("segments")
    assert lines == {kind: (folder / FILES[kind]).read_bytes() for kind in lines}
    assert cli("export", folder, "--format", "pharaoh").out.count("0-0") == 6
    cli("report", folder)
    assert contents(folder).items() > contents(STORED / "run-1").items()


def test_word_model_1(cli):
    options = "--word-model", STORED / "words-1.npz", "--scores"
    printed = cli("words", STORED / "pairs.jsonl", *options).out
    assert printed == (STORED / "words-1.txt").read_text()


def test_pivot_table_1(cli):
    printed = cli("pivot", "export", STORED / "table-1.sqlite", "--format", "tsv").out
    assert printed.encode() == (STORED / "table-1.tsv").read_bytes()
    with pivot.Table(STORED / "table-1.sqlite", ranking="probability") as table:
        assert table.lookup("dog")[0].paraphrase == "hound"
