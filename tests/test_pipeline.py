import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

import paraext
from paraext.engine.settings import PRESETS, Settings
from tests.conftest import EXAMPLES

TEXTS = {path.stem: path.read_text() for path in sorted(EXAMPLES.glob("boy-*/*.txt"))}
STORY = [
    ["The king died.", "His son took the throne.", "A war began."],
    ["The monarch passed away.", "Bake the bread for an hour.", "Then war broke out."],
]


def test_msa_links_the_sentences_that_share_a_row():
    result = paraext.align(STORY, method="msa", similarity="vec")
    assert [(link.a.sentence, link.b.sentence) for link in result.links] == [(0, 0), (2, 2)]
    assert [row for row in result.table if len(row) > 1] == [{"0": 0, "1": 0}, {"0": 2, "1": 2}]
    assert len(result.table) == 4
    assert result.fragments == []


@pytest.mark.parametrize("options", [{}, {"method": "msa", "fragments": "ngram"}])
def test_the_order_of_documents_changes_nothing(options):
    def found(texts):
        result = paraext.extract(texts, **options)
        return {
            (frozenset([pair.a.text, pair.b.text]), pair.score)
            for pair in result.links + result.fragments
        }

    texts = list(TEXTS.values())
    assert found(texts) == found(texts[::-1]) != set()


def test_empty_documents_and_lone_groups_are_reported():
    groups = {"lone": ["Just me."], "full": [*STORY, " "], "none": []}
    lone, full, none = paraext.Pipeline().extract_groups(groups)
    assert [skipped.doc for skipped in lone.skipped + full.skipped + none.skipped] == [
        None,
        "2",
        None,
    ]
    assert full.links and not lone.links and not lone.table


def test_blank_sentences_keep_their_index_and_stay_unlinked():
    result = paraext.extract([["", *STORY[0]], [[], *STORY[1]]])
    places = [(link.a.sentence, link.b.sentence) for link in result.links]
    assert (3, 3) in places and all(a and b for a, b in places)


def test_a_similarity_of_ones_own():
    def same_length(a, b):
        return [[len(x) == len(y) for y in b] for x in a]

    (link,) = paraext.align([["a", "bb"], ["cc"]], method="msa", similarity=same_length).links
    assert (link.a.text, link.b.text) == ("bb", "cc")
    with pytest.raises(paraext.InputError, match="shape"):
        paraext.align(STORY, similarity=lambda a, b: [1])


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ("One text.", {}, "list or dict"),
        ([3, "Text."], {}, "document '0'"),
        (STORY, {"method": "best"}, "method must be one of"),
        (STORY, {"gap": float("nan")}, "finite"),
    ],
)
def test_bad_arguments(documents, options, message):
    with pytest.raises(paraext.InputError, match=message):
        paraext.align(documents, **options)


def test_a_pipeline_pickles_without_its_models():
    pipeline = paraext.Pipeline()
    links = pipeline.align(STORY).links
    assert len(pickle.dumps(pipeline)) < 2000
    assert pickle.loads(pickle.dumps(pipeline)).align(STORY).links == links


def test_importing_loads_no_heavy_library():
    code = "import sys, paraext; paraext.Pipeline(); paraext.core; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"spacy", "nltk", "onnxruntime", "torch"} & set(modules)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_only_a_bundle_of_options(name):
    assert Settings(preset=name) == replace(Settings(**PRESETS[name]), preset=name)


def test_translations_give_the_segments_of_their_preset():
    texts = [(EXAMPLES.parent / f"docs/ferry/{name}.txt") for name in ("english", "german")]
    options = {"similarity": "lexical", "method": "segments"}
    by_option = paraext.align(texts, translations=True, **options)
    assert by_option.segments == paraext.align(texts, preset="bitext", **options).segments
    assert by_option.segments != paraext.align(texts, **options).segments
