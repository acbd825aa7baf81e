"""What the Python functions take as documents, and what an empty result says."""

import re

import datasets
import numpy as np
import pandas
import pytest
import spacy
from spacy.tokens import Doc

import paraext
from paraext import InputError
from paraext.cli import main

TEXTS = {
    "a": "The old king died on Monday. His son quickly started a war.",
    "b": "The aged king passed away on Monday.\nHis son soon began a war.",
}
ROWS = [{"doc": name, "text": text} for name, text in TEXTS.items()]


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="module")
def expected():
    result = paraext.extract(TEXTS)
    assert len(result.links) == 2
    assert result.fragments
    return result


@pytest.fixture
def files(tmp_path):
    (tmp_path / "default").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "default" / f"{name}.txt").write_text(text)
    return sorted((tmp_path / "default").iterdir())


@pytest.mark.parametrize(
    "made",
    [
        ROWS,
        pandas.DataFrame(ROWS),
        pandas.DataFrame([*ROWS, {}]).rename(columns=str.upper),
        pandas.DataFrame({"text": TEXTS}),
        pandas.DataFrame({"sentences": {k: np.array(v) for k, v in paraext.split(TEXTS).items()}}),
        datasets.Dataset.from_list(ROWS),
        datasets.Dataset.from_list(ROWS)[:2],
        datasets.Dataset.from_list(ROWS).with_format("pandas"),
        {name: pandas.Series(sentences) for name, sentences in paraext.split(TEXTS).items()},
    ],
)
def test_tables(made, expected):
    assert paraext.extract(made).links == expected.links


def test_paths(files, expected):
    mixed = {"a": files[0], "b": TEXTS["b"]}
    for given in files, files[0].parent, files[0].parent.glob("*.txt"), mixed:
        assert paraext.extract(given).links == expected.links


def test_a_table_of_groups_and_one_of_sentences():
    frame = pandas.DataFrame([row | {"group": k} for k in (1, 2) for row in ROWS])
    assert [result.group for result in paraext.Pipeline().align_groups(frame)] == ["1", "2"]
    with pytest.raises(InputError, match=r"2 groups.*align_groups"):
        paraext.align(frame)
    rows = [
        {"Who": k, "Said": sentence}
        for k, sentences in paraext.split(TEXTS).items()
        for sentence in sentences
    ]
    columns = {"doc_column": "Who", "text_column": "Said"}
    with pytest.raises(InputError, match=r"row 1.*lines=True"):
        paraext.read_corpus(pandas.DataFrame(rows), **columns)
    corpus = paraext.read_corpus(pandas.DataFrame(rows), lines=True, **columns)
    assert paraext.align(corpus).links == paraext.align(TEXTS).links


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (pandas.DataFrame({"left": ["One."], "right": ["Two."]}), "no column text.*left, right"),
        (datasets.DatasetDict(train=datasets.Dataset.from_list(ROWS)), "splits: train"),
        (datasets.Dataset.from_list(ROWS).data.table, "DataFrame.*not Table"),
        ("One text.", "list or dict.*not str"),
        (7, "list or dict.*not int"),
        ([b"One.", b"Two."], "document '0'.*spaCy Doc, not bytes"),
        (["One.", None], "document '1'.*not NoneType"),
    ],
)
def test_what_is_not_documents(given, said):
    with pytest.raises(InputError, match=said):
        paraext.align(given)


def test_spacy_docs_are_not_split_or_parsed_again(nlp, expected):
    def never(sentences):
        raise AssertionError("parsed again")

    result = paraext.extract({name: nlp(text) for name, text in TEXTS.items()}, parser=never)
    assert (result.links, result.fragments) == (expected.links, expected.fragments)
    assert result.documents[1].offsets == expected.documents[1].offsets
    words = ["One", ".", "Two", "three", "."]
    presplit = Doc(nlp.vocab, words, sent_starts=[True, False, False, True, False])
    blank = spacy.blank("en")("One. Two three.")
    assert paraext.split([presplit, blank]) == {
        "0": ["One . Two", "three ."],
        "1": ["One.", "Two three."],
    }


def test_a_doc_with_universal_dependencies(nlp):
    words, deps = ["He", "sat", "in", "boats"], ["nsubj", "ROOT", "case", "obl"]
    pos = ["PRON", "VERB", "ADP", "NOUN"]
    doc = Doc(nlp.vocab, words, heads=[1, 1, 3, 1], deps=deps, pos=pos)
    (parse,) = paraext.align([doc, "He sat in boats."]).documents[0].parses
    assert (parse.heads, parse.relations) == ([1, -1, 1, 2], ["nsubj", "root", "prep", "pobj"])


def test_the_callers_pipeline_parses(nlp, expected):
    assert paraext.extract(TEXTS, parser=nlp).fragments == expected.fragments
    with pytest.raises(InputError, match="needs a tagger and a parser"):
        paraext.extract(TEXTS, parser=spacy.blank("en"))


@pytest.mark.parametrize("scale", [1e30, 1e300, 1e-30, 1e-300, np.float32(1e30)])
def test_the_scale_of_vectors_changes_nothing(scale):
    vectors = (np.eye(4) + 0.1).astype(type(scale))
    texts = [list("abcd"), list("efgh")]
    plain, scaled = (paraext.align(texts, vectors=[vectors * k] * 2).links for k in (1, scale))
    assert [link.b for link in scaled] == [link.b for link in plain] != []
    assert [link.score for link in scaled] == pytest.approx(
        [link.score for link in plain], abs=1e-3
    )


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([TEXTS["a"], "Slice two onions. Fry them gently. Add salt."], "different stories"),
        (
            [
                "The fisherman rowed out before dawn. He came home with empty nets.",
                "Der Fischer ruderte vor Sonnenaufgang hinaus. Er kehrte mit leeren Netzen zurück.",
            ],
            r"different languages \(de, en\).*bitext",
        ),
        ([["Slice two onions, and fry them. " * 20], TEXTS["a"]], "'0' is one long line"),
    ],
)
def test_an_empty_result_explains_itself(documents, cause):
    result = paraext.align(documents, similarity="lexical")
    assert not result.links
    assert re.search(r"no links: .* a link needs 0.45.*" + cause, str(result))


def test_names_of_files_are_pointed_out_even_if_they_link():
    assert "names of files" in str(paraext.align(["notes/fox one.txt", "notes/fox two.txt"]))


def test_an_option_of_the_reader_says_where_it_belongs():
    with pytest.raises(TypeError, match="language is an option of read_corpus"):
        paraext.align(TEXTS, language="en")


def test_the_best_score_is_the_one_that_was_missed():
    best = max(link.score for link in paraext.align(TEXTS).links)
    (notice,) = paraext.align(TEXTS, min_score=0.99).warnings
    assert f"best score was {best:.2f}" in notice.reason
    assert "lower --min-score" in notice.reason


def test_the_command_explains_one_document_and_no_fragments(files, tmp_path, capsys):
    main(["align", str(files[0]), "-o", str(tmp_path / "one")])
    assert "name all tellings of a story" in capsys.readouterr().err
    files[1].write_text(TEXTS["a"])
    main(["extract", *map(str, files), "-o", str(tmp_path / "same")])
    assert "no fragments: the linked sentences have the same words" in capsys.readouterr().err
