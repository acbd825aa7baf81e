"""Each input format, as people save it. The texts are model-written."""

import csv
import gzip
import io
import json
import random
import subprocess
import sys
import textwrap
import unicodedata

import pytest

import paraext
from paraext import InputError, read_corpus
from tests.conftest import EXAMPLES
from tests.test_corpus import outline

WORDS = ["café", "wolf,", '"no"', "a;b", "x\ty", "=1+1", "it's", "naïve", "|||", "狼", "<b>"]


def random_corpus(rng):
    def sentence():
        return f"The {' '.join(rng.choices(WORDS, k=rng.randint(1, 5)))} ran."

    return [
        (
            f"g{group}",
            {f"d{doc}": [sentence() for _ in range(rng.randint(1, 4))] for doc in range(3)},
        )
        for group in range(rng.randint(1, 3))
    ]


def saved(rng, path, text):
    """With any line ends, encoding, byte-order mark, case of extension and compression."""
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    data = text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)
    path = path.with_suffix(rng.choice([str.lower, str.upper])(path.suffix))
    if rng.random() < 0.3:
        path, data = path.with_name(f"{path.name}.gz"), gzip.compress(data)
    path.write_bytes(data)
    return path, "utf-16" if encoding == "utf-16" else "utf-8"


@pytest.mark.parametrize("seed", range(40))
def test_any_table_gives_the_clean_result(tmp_path, seed):
    rng, text = random.Random(seed), io.StringIO()
    corpus, order, by_line = random_corpus(rng), rng.sample(range(4), 4), rng.random() < 0.5
    spell = rng.choice([str.lower, str.upper, str.title, " {} ".format])
    rows = [list(map(spell, ["group", rng.choice(["doc", "document"]), "text", "notes"]))]
    for group, documents in corpus:
        for name, sentences in documents.items():
            cells = sentences if by_line else [rng.choice([" ", "\n\n"]).join(sentences)]
            rows += [[group, name, cell, "x"] for cell in cells] + [[""] * 4] * rng.randint(0, 1)
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting, lineterminator="\n")
    writer.writerows(
        [["My recaps"], []] * rng.randint(0, 1) + [[r[k] for k in order] for r in rows]
    )
    path, encoding = saved(rng, tmp_path / rng.choice(["c.csv", "c.tsv"]), text.getvalue())
    assert outline(path, encoding=encoding, lines=by_line) == corpus


@pytest.mark.parametrize("seed", range(20))
def test_any_json_lines_give_the_clean_result(tmp_path, seed):
    rng, lines = random.Random(seed), ["", "  "]
    for group, documents in (corpus := random_corpus(rng)):
        for name, sentences in documents.items():
            content = rng.choice([{"sentences": sentences}, {"Text": " ".join(sentences)}])
            record = {"group": group, rng.choice(["doc", "DOC"]): name} | content
            lines.append(json.dumps(record, ensure_ascii=rng.random() < 0.5))
    path, encoding = saved(rng, tmp_path / "c.jsonl", "\n".join(rng.sample(lines, len(lines))))
    assert outline(path, encoding=encoding) == corpus


@pytest.mark.parametrize("seed", range(60))
def test_damaged_input_is_read_or_refused_but_never_a_crash(tmp_path, seed):
    rng = random.Random(seed)
    name, data = rng.choice(
        [
            ("c.csv", b'group,doc,text\ng,a,"One. Two."\ng,b,Three.\n'),
            ("c.jsonl", b'{"doc": "a", "text": "One."}\n{"doc": "b", "sentences": [["Two"]]}\n'),
            ("c.md", b"---\na: b\n---\n# One\n\n- Two. *Three.*\n> Four\n> five.\n"),
        ]
    )
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        data[(at := rng.randrange(len(data))) : at + rng.randint(0, 2)] = [
            rng.choice(b'",\n\r\0\xe9[{ #>')
        ]
    (tmp_path / name).write_bytes(data)
    try:
        assert all(
            text.strip()
            for _, found in outline(tmp_path / name)
            for sentences in found.values()
            for text in sentences
        )
    except InputError as error:
        assert name in str(error)


@pytest.mark.parametrize("similarity", ["hybrid", "lexical"])
def test_wraps_quotes_and_normal_forms_change_no_link(similarity):
    def scores(change):
        texts = [path.read_text() for path in sorted(EXAMPLES.glob("boy-*/*.txt"))]
        links = paraext.align(
            [change(t.replace("village", "villàge")) for t in texts], similarity=similarity
        ).links
        return [(k.a.doc, k.a.sentence, k.b.doc, k.b.sentence, k.score) for k in links]

    def typed(text):
        text = text.replace(' "', " “").replace('"', "”").replace("'", "’")
        wrap = textwrap.TextWrapper(40, break_on_hyphens=False).fill
        return unicodedata.normalize("NFD", "\n\n".join(map(wrap, text.split("\n\n"))))

    assert scores(typed) == scores(str) != []


def test_markdown_gives_the_sentences_of_its_prose_with_their_offsets(tmp_path):
    source = (
        "---\ntitle: A tale\n---\n# The wolf\n\nA boy kept\nsheep. **He was bored.** He lied.\n\n"
        "1. Nobody came.\n- The wolf ate.\n\n"
        "> It was sad.\n\n```\ncode()\n```\n\n|a|b|\n|-|-|\n|1|2|\n"
    )
    (tmp_path / "tale.MD").write_text(source)
    ((document,),) = (group.documents for group in read_corpus(tmp_path))
    expected = ["A boy kept\nsheep.", "**He was bored.**", "He lied.", "Nobody came."]
    assert document.sentences == [*expected, "The wolf ate.", "It was sad."]
    assert [source[start:end] for start, end in document.offsets] == document.sentences


@pytest.mark.parametrize(
    "source",
    [
        "One went.\n\n<br>\nTwo came.\n<!-- a\n\nnote -->\n",
        "One went.\n---\n<p>Two came.</p>\n",
        "Title\n---\n![A crow](crow.png)\n\n> One went.\n> Two came.\n",
    ],
)
def test_markup_hides_no_prose_and_adds_none(tmp_path, source):
    (tmp_path / "a.md").write_text(source)
    assert outline(tmp_path / "a.md")[0][1] == {"a": ["One went.", "Two came."]}


def test_a_tsv_file_without_quoting_keeps_its_dialogue(tmp_path):
    texts = {"a": '"Sing to me.', "b": 'Please do."', "c": '"Sing," he said.', "d": '"And then'}
    (tmp_path / "c.tsv").write_text(
        "doc\ttext\n" + "".join(f"{k}\t{v}\n" for k, v in texts.items())
    )
    assert outline(tmp_path / "c.tsv", lines=True)[0][1] == {k: [v] for k, v in texts.items()}


def test_spaces_after_commas_and_an_unread_column(tmp_path, caplog):
    (tmp_path / "c.csv").write_text('story, doc, text\nfox, a, "Well, it fell."\n')
    assert outline(tmp_path / "c.csv") == [("default", {"a": ["Well, it fell."]})]
    assert "story is not read" in caplog.text


def test_keys_can_be_named(jsonl):
    path = jsonl({"Story": "fox ", "document": "a", "text": "No.", "body": "Yes."})
    assert outline(path, group_column="story", text_column="body") == [("fox", {"a": ["Yes."]})]


def test_one_sentence_a_line(tmp_path):
    (tmp_path / "a.txt").write_text("One. Still one\n\n  two  \n")
    assert outline(tmp_path / "a.txt", lines=True) == [
        ("default", {"a": ["One. Still one", "two"]})
    ]


def test_columns_can_be_named(tmp_path):
    (path := tmp_path / "c.csv").write_text("Episode,Site Name,Recap\n1,a,Hello.\n")
    with pytest.raises(InputError, match="--doc-column"):
        read_corpus(path)
    named = {"group_column": "episode", "doc_column": "Site name", "text_column": "recap"}
    assert outline(path, **named) == [("1", {"a": ["Hello."]})]
    with pytest.raises(InputError, match="lacks season"):
        read_corpus(path, **named | {"group_column": "season"})


def test_a_merged_cell_is_refused(tmp_path):
    (path := tmp_path / "c.csv").write_text("group,doc,text\n1,a,Hello.\n,b,Hi.\n")
    with pytest.raises(InputError, match=r"c\.csv:3: the row's group is empty"):
        read_corpus(path)


def test_a_folder_says_what_it_leaves_out(tmp_path, caplog):
    for name in "a.txt", "README.md", ".DS_Store", "Thumbs.db", "b.odt":
        (tmp_path / name).write_text("Hello.")
    assert outline(tmp_path)[0][1] == {"a": ["Hello."]}
    assert caplog.messages[0].endswith("b.odt")
    (tmp_path / "loop").symlink_to(tmp_path)
    with pytest.raises(InputError, match="a folder that holds it"):
        read_corpus(tmp_path)


def test_two_folders_of_one_name_are_not_merged(tmp_path):
    for name in "x", "y":
        (tmp_path / name / "texts").mkdir(parents=True)
        (tmp_path / name / f"texts/{name}.txt").write_text("Hello.")
    with pytest.raises(InputError, match="would be one group"):
        read_corpus(tmp_path / "x/texts", tmp_path / "y/texts")


def test_standard_input(tmp_path):
    table = "doc;text\na;The old king died at night.\nb;At night the old king died.\n"
    options = "--input-format", "csv", "--similarity", "lexical"
    command = [sys.executable, "-m", "paraext", "align", "-", "-o", tmp_path, *options]
    assert (
        "1 link in" in subprocess.run(command, input=table, capture_output=True, text=True).stdout
    )


def test_english_only_stages_say_so_of_other_text(cli, jsonl, tmp_path):
    text = "Der König starb im Winter. Sein Sohn begann einen Krieg. Die Stadt brannte nieder. " * 4
    corpus = jsonl({"doc": "a", "text": text}, {"doc": "b", "text": text})
    assert cli("align", corpus, "-o", tmp_path / "1", "--similarity", "lexical").err == ""
    assert cli("align", corpus, "-o", tmp_path / "2").err == ""
    assert "does not look like English" in cli("resolve", corpus).err
    assert "is not English" in cli("fragments", jsonl({"a": text, "b": text}, name="p.jsonl")).err
