"""`--parser stanza`, with real Stanza models that have learnt a few model-written trees."""

import json
import logging
import re
from contextlib import nullcontext
from itertools import count

import pytest

from paraext import pivot
from paraext.base.errors import ModelError
from paraext.model.sentences import Sentence
from paraext.pivot.syntax.constituency import from_brackets
from paraext.pivot.syntax.parsers import tree_parser
from tests.parsing.conftest import NETWORK

# The objects are NX, which spaCy's projected trees never have.
BRACKETS = [
    "(ROOT (S (NP (PRP we)) (VP (VBD saw) (NX (DT the) (NNS corpses)))))",
    "(ROOT (S (NP (PRP we)) (VP (VBD saw) (NX (DT the) (JJ dead) (NNS bodies)))))",
    "(ROOT (S (NP (PRP they)) (VP (VBD slept) (PP (IN in) (NP (NNP Canada)))) (. .)))",
    "(ROOT (S (VP (VB go))))",
]
TEXTS = [" ".join(re.findall(r"([^ ()]+)\)", brackets)) for brackets in BRACKETS]
LINES = [
    (TEXTS[0], "vimos los cadaveres", "0-0 1-0 2-1 3-2"),
    (TEXTS[1], "vimos los cadaveres", "0-0 1-0 2-1 3-2 4-2"),
]
TAGGER = NETWORK + "--max_steps 50 --eval_interval 50"
CONSTITUENCY = """
    --no_retag --no_multistage --no_checkpoint --hidden_size 32 --num_lstm_layers 1
    --num_output_layers 2 --delta_embedding_dim 16 --optim adamw --learning_rate 0.005
    --learning_rate_warmup 0 --epochs 6 --epoch_size 64 --train_batch_size 4 --word_dropout 0
    --predict_dropout 0 --lstm_layer_dropout 0 --lstm_input_dropout 0 --oracle_frequency 0
    --rare_word_unknown_frequency 0 --tag_unknown_frequency 0 --seed 1
"""


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] or [node]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    import torch
    from stanza.models import constituency_parser, tagger
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
    from stanza.models.constituency import parser_training

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("stanza")
    tagged, trees = folder / "tags.conllu", folder / "trees.ptb"
    with tagged.open("w") as file:
        for words, top in map(from_brackets, BRACKETS):
            for k, (word, leaf) in enumerate(zip(words, leaves(top), strict=True)):
                tags = leaf.label, leaf.label  # Without retagging, the parser reads the UPOS.
                print(k + 1, word, word, *tags, "_", k, "dep", "_", "_", sep="\t", file=file)
            print(file=file)
    trees.write_text("\n".join(BRACKETS))
    pretrain = folder / "en" / "pretrain" / "tiny.pt"
    Pretrain(vocab=PretrainedWordVocab(["we"]), emb=torch.eye(5)).save(str(pretrain))

    def arguments(processor, data):
        return [
            *("--train_file", str(data), "--eval_file", str(data), "--shorthand", "en_tiny"),
            *("--save_dir", str(folder / "en" / processor), "--save_name", "default.pt", "--cpu"),
        ]

    tagger.main([*arguments("pos", tagged), *TAGGER.split()])
    with pytest.MonkeyPatch.context() as patch:
        # Stanza scores each epoch with Java and CoreNLP. A rising score keeps the last model.
        scores = count(1)
        patch.setattr(parser_training, "EvaluateParser", lambda **_: nullcontext())
        patch.setattr(parser_training, "run_dev_set", lambda *_, **__: (next(scores), None, None))
        options = "--wordvec_pretrain_file", str(pretrain), *CONSTITUENCY.split()
        constituency_parser.main([*arguments("constituency", trees), *options])
    logging.getLogger("stanza").setLevel(logging.INFO)  # The trainers leave it at DEBUG.
    needs = {"dependencies": [{"model": "pretrain", "package": "tiny"}]}
    english = {
        "lang_name": "English",
        "packages": {"default": {"pos": "default", "constituency": "default"}},
        "pos": {"default": {}},
        "constituency": {"default": needs},
    }
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


def test_stanzas_trees_equal_those_read_from_brackets(models):
    parse = tree_parser("stanza", models)
    assert parse(list(map(Sentence, TEXTS))) == [
        from_brackets(brackets).top for brackets in BRACKETS
    ]
    assert parse([]) == []


def test_a_tree_has_one_leaf_for_each_word(models):
    sentences = [Sentence("we saw (the) corpses"), Sentence("New York |", ["New York", "", "|"])]
    for sentence, top in zip(sentences, tree_parser("stanza", models)(sentences), strict=True):
        assert [leaf.start for leaf in leaves(top)] == list(range(len(sentence.words)))


def test_build_and_rewrite_use_stanzas_labels(models, bitext, built):
    path = built(bitext(LINES), parser="stanza", stanza_models=models, labels="simple")
    with pivot.Table(path, ranking="probability", lm="none", stanza_models=models) as table:
        assert table.lookup("the corpses") == [
            pivot.Paraphrase("the corpses", "the dead bodies", "NX", 0.5)
        ]
        [rewrite] = table.rewrite(TEXTS[0], "the corpses")
    assert (rewrite.sentence, rewrite.label) == (TEXTS[1], "NX")


def test_a_missing_model_is_a_model_error_and_leaves_no_table(built, tmp_path):
    (tmp_path / "resources.json").write_text("{}")
    with pytest.raises(ModelError, match=r"constituency cannot be loaded.*--stanza-models"):
        built(parser="stanza", stanza_models=tmp_path)
    assert not list(tmp_path.glob("*table.db*"))
