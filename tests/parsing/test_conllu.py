import gzip
import re

import pytest

from paraext.base.errors import InputError
from paraext.inputs.conllu import read_conllu
from paraext.model.documents import sentences_of
from paraext.parsing.ud import from_ud
from tests.helpers import records
from tests.parsing.treebank import TREES, conllu, text, ud_words


def row(index, form, head, relation):
    return f"{index}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n"


ROOT = row(1, "Go", 0, "root")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "input.conllu"


def read(path, content, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return list(read_conllu(path, encoding))


def test_each_newdoc_starts_a_document(path):
    content = f"{ROOT}\n# newdoc id = one two\n{ROOT}\n{ROOT}\n# newdoc\n{ROOT}\n# newdoc id=last\n"
    found = [(where, key, d.name, len(d.sentences)) for where, key, d in read(path, content)]
    assert found == [
        (f"{path}:1", None, "", 1),
        (f"{path}:3", "one two", "one two", 2),
        (f"{path}:8", None, "", 1),
        (f"{path}:11", "last", "last", 0),
    ]
    assert read(path, "\n# a comment\n") == []


@pytest.mark.parametrize(
    "change", [str, str.rstrip, lambda s: "\ufeff" + s.replace("\n", "\r\n"), lambda s: s + " \n\n"]
)
def test_text_tokens_and_parses(path, change):
    ((_, _, document),) = read(path, change(conllu("name", "won")))
    assert document.sentences == [text("name"), text("won")]
    for sentence, name in zip(sentences_of(document), ("name", "won"), strict=True):
        assert sentence.words == [word.form for word in ud_words(TREES[name])]
        assert sentence.parse == from_ud(ud_words(TREES[name]))


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("# text = Don't  go", "Don't  go"),
        ("# text = Dont go", "Do n't go"),
        ("# text_fr = Va", "Do n't go"),
    ],
)
def test_multiword_tokens_and_empty_nodes_are_not_words(path, comment, expected):
    rows = [row("1-2", "Don't", "_", "_"), row(1, "Do", 3, "aux"), row(2, "n't", 3, "advmod")]
    rows += [row("2.1", "you", "_", "_"), row(3, "go", 0, "root")]
    ((_, _, document),) = read(path, "".join([comment, "\n", *rows]))
    (sentence,) = sentences_of(document)
    assert (sentence.text, sentence.words) == (expected, ["Do", "n't", "go"])
    assert sentence.parse.relations == ["aux", "neg", "root"]


def test_other_encodings_and_gzip(tmp_path):
    path = tmp_path / "input.conllu.gz"
    path.write_bytes(gzip.compress(row(1, "café", 0, "root").encode("latin-1")))
    assert [document.sentences for *_, document in read_conllu(path, "latin-1")] == [["café"]]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("2 on _ _ _ _ 1 advmod _ _\n", "10 tab-separated columns, not 1"),
        (ROOT, "expected word 2 or a blank line"),
        (row(2, "", 1, "advmod"), "FORM is empty"),
        (row(2, "on", "_", "_"), "HEAD must be"),
        (row(2, "on", -1, "advmod"), "HEAD must be"),
        (row(2, "on", 3, "advmod"), "HEAD is 3, but the last ID is 2"),
        (row(2, "on", 2, "advmod"), "cycle"),
        (row(2, "on", 3, "advmod") + row(3, "up", 2, "advmod"), "cycle"),
        (row(2, "on", 1, "pobj"), "'pobj' is not a relation"),
        ("# newdoc id = a\n", "blank line before"),
    ],
)
def test_errors_name_the_file_and_line(path, second, message):
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}:2: .*{message}"):
        read(path, ROOT + second)


@pytest.mark.parametrize("layout", ["file", "folder"])
def test_extract_uses_the_given_trees(cli, tmp_path, layout, monkeypatch):
    monkeypatch.setattr("paraext.network.reading.Network.__call__", None)
    names, run = ("slept", "rested"), tmp_path / "run"
    if layout == "file":
        corpus = tmp_path / "hare.conllu"
        corpus.write_text("".join(f"# newdoc id = {name}\n{conllu(name)}" for name in names))
    else:
        (corpus := tmp_path / "hare").mkdir()
        for name in names:
            (corpus / f"{name}.conllu").write_text(conllu(name))
    cli("extract", corpus, "-o", run, "--method", "msa", "--fragments", "vp")
    (fragment,) = records(run / "fragments.jsonl")
    found = {fragment[side]["doc"]: fragment[side]["text"] for side in "ab"}
    assert found == {"slept": "under a tree", "rested": "under an oak"}
