import functools
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from paraext.base.errors import ModelError
from paraext.model.sentences import Sentence
from paraext.parsing.stanza_parser import StanzaParser
from paraext.parsing.ud import from_ud
from tests.helpers import records
from tests.parsing.treebank import TREES, text, ud_words


@pytest.fixture(scope="module")
def parser(stanza_models):
    return StanzaParser(str(stanza_models))


def test_parses_are_the_converted_trees_that_the_models_learnt(parser):
    parses = parser([Sentence(text(name)) for name in TREES])
    assert parses == [from_ud(ud_words(tree)) for tree in TREES.values()]


def test_each_word_has_one_entry_whatever_the_sentence(parser):
    texts = ["", "One. Two!\n\nThree?", " ", "* * *", "He can’t 😀 _ 東京", "word " * 200]
    sentences = [*map(Sentence, texts), Sentence("New York  |", ["New York", "", "|"])]
    for sentence, parse in zip(sentences, parser(sentences), strict=True):
        assert sorted(parse.top_down) == list(range(len(sentence.words)))
    assert parser([]) == []
    assert parser([Sentence("")])[0].heads == []


def test_threads_can_share_a_parser(parser):
    batches = [[Sentence(text(name))] for name in TREES]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser, batches)) == [parser(batch) for batch in batches]


def test_it_prints_nothing_and_uses_one_thread_only_meanwhile(stanza_models, capfd, caplog):
    import torch

    torch.set_num_threads(2)
    threads = set()
    hook = torch.nn.modules.module.register_module_forward_hook
    with hook(lambda *_: threads.add(torch.get_num_threads())):
        StanzaParser(str(stanza_models))([Sentence(text("won"))])
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
    assert (threads, torch.get_num_threads()) == ({1}, 2)


def test_without_a_folder_stanzas_own_is_reused(parser, stanza_models, monkeypatch):
    import stanza

    monkeypatch.setattr(
        stanza, "Pipeline", functools.partial(stanza.Pipeline, dir=str(stanza_models))
    )
    assert StanzaParser(None).revision == parser.revision
    assert parser.revision.startswith(f"stanza {stanza.__version__} ")


def test_an_unreachable_hub_points_to_the_folder_option(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("stanza.Pipeline", offline)
    with pytest.raises(ModelError, match=r"its hub \(no route\).*--stanza-models FOLDER"):
        StanzaParser(None)


def test_a_missing_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(ModelError, match=r"paraext\[stanza\]"):
        StanzaParser(None)


@pytest.mark.parametrize("name", ["resources.json", "en/pos/default.pt", "en/depparse/default.pt"])
@pytest.mark.parametrize("damaged", [False, True])
def test_a_missing_or_damaged_file_is_a_model_error(stanza_models, tmp_path, name, damaged):
    folder = shutil.copytree(stanza_models, tmp_path / "models")
    if damaged:
        (folder / name).write_text("damaged")
    else:
        (folder / name).unlink()
    with pytest.raises(ModelError, match="--stanza-models FOLDER") as error:
        StanzaParser(str(folder))
    assert damaged or name in str(error.value)


def test_extract_with_stanza(cli, jsonl, parser, stanza_models, tmp_path):
    corpus = jsonl(*({"doc": name, "sentences": [text(name)]} for name in ("slept", "rested")))
    run = tmp_path / "run"
    options = "--parser", "stanza", "--stanza-models", stanza_models, "--coref", "none"
    cli("extract", corpus, "-o", run, "--method", "msa", "--fragments", "vp", *options)
    found = [(f["a"]["text"], f["b"]["text"]) for f in records(run / "fragments.jsonl")]
    assert found == [("under an oak", "under a tree")]
    assert parser.revision in (run / "run.json").read_text()


def test_stanza_is_told_to_stay_on_the_cpu(stanza_models, monkeypatch):
    import stanza

    given, pipeline = [], stanza.Pipeline
    monkeypatch.setattr(stanza, "Pipeline", lambda *a, **k: given.append(k) or pipeline(*a, **k))
    StanzaParser(str(stanza_models))
    assert given[0]["device"] == "cpu"
