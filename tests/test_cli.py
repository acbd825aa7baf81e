import json
import sys

import pytest

from paraext.engine import models
from tests.conftest import EXAMPLES
from tests.helpers import contents, records

WOLF = EXAMPLES / "boy-who-cried-wolf"
PAIR = {
    "id": "p",
    "a": "She decided to purchase a new car.",
    "b": ["She", "decided", "to", "buy", "a", "new", "automobile", "."],
}


def test_the_records_of_a_run_agree(example_run):
    sentences = records(example_run / "sentences.jsonl")
    texts = {(s["group"], s["doc"], s["sentence"]): s["text"] for s in sentences}
    for s in sentences:
        source = (EXAMPLES / s["group"] / f"{s['doc']}.txt").read_text()
        assert source[s["start"] : s["end"]] == s["text"]
    links, fragments = (records(example_run / f"{kind}.jsonl") for kind in ("links", "fragments"))
    for record in links + fragments:
        for side in record["a"], record["b"]:
            text = texts[record["group"], side["doc"], side["sentence"]]
            assert text[side.get("start") : side.get("end")] == side["text"]
    cells = [
        (row["group"], doc, index)
        for row in records(example_run / "table.jsonl")
        for doc, index in zip(row["docs"], row["sentences"], strict=True)
        if index >= 0
    ]
    assert sorted(cells) == sorted(texts)
    counts = json.loads((example_run / "run.json").read_text())["counts"]
    assert counts["links"] == len(links) > 100
    assert counts["fragments"] == len(fragments) > 20


def test_a_run_is_not_overwritten_unasked(cli, tmp_path):
    assert "Some links:" in cli("align", WOLF, "-o", tmp_path).out
    before = contents(tmp_path)
    assert "fragments.jsonl" not in before
    assert "--overwrite" in cli("align", EXAMPLES, "-o", tmp_path, status=2).err
    cli("align", tmp_path / "missing.jsonl", "-o", tmp_path, "--overwrite", status=2)
    assert contents(tmp_path) == before
    cli("align", EXAMPLES, "-o", tmp_path, "--overwrite")
    assert contents(tmp_path) != before


def test_skipped_documents_are_reported(cli, jsonl, tmp_path):
    corpus = jsonl({"doc": "blank", "text": ""}, {"doc": "only", "text": "Hello."})
    assert "'blank': the document is empty" in cli("align", corpus, WOLF, "-o", tmp_path / "r").err
    manifest = json.loads((tmp_path / "r/run.json").read_text())
    assert [entry["doc"] for entry in manifest["skipped"]] == ["blank", None]
    assert manifest["counts"]["links"]


@pytest.fixture
def without_spacy(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.setattr(models, "_shared", lambda load, arguments, _: load(*arguments))


def test_the_default_needs_no_spacy(cli, tmp_path, without_spacy):
    assert "spacy" not in cli("extract", WOLF, "-o", tmp_path).err
    settings = json.loads((tmp_path / "run.json").read_text())["settings"]
    chosen = [settings[name] for name in ("parser", "aligner", "judge", "fragments")]
    assert chosen == ["builtin", "builtin", "head", "phrase"]
    assert {"NP", "VP"} <= {fragment["label"] for fragment in records(tmp_path / "fragments.jsonl")}


@pytest.mark.parametrize("asked", [["--preset", "accurate"], ["--parser", "spacy"]])
def test_without_spacy_the_error_names_the_extra(cli, tmp_path, without_spacy, asked):
    message = cli("extract", WOLF, "-o", tmp_path / "r", *asked, status=2).err
    assert "paraext[spacy]" in message and "spacy download" in message
    assert not (tmp_path / "r").exists()


def test_words(cli, jsonl):
    pairs = jsonl({"id": 1, "a": "", "b": "Nothing."}, PAIR)
    assert cli("words", pairs).out == "\n0-0 1-1 2-2 3-3 4-4 5-5 6-6 7-7\n"
    assert "new car .\tShe decided" in cli("words", pairs, "--tokens").out
    assert "input.jsonl:2" in cli("words", jsonl(PAIR, {"a": "x"}), status=2).err


def test_fragments(cli, jsonl):
    found = json.loads(cli("fragments", jsonl(PAIR), "--fragments", "vp").out)
    assert (found["group"], found["a"]["doc"], found["label"]) == ("p", "a", "VP")
    assert found["a"]["text"] == "to purchase a new car"
    assert found["b"]["text"] == "to buy a new automobile"
