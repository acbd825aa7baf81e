"""The static table, poolings, torch models and devices. The texts are model-written.

The small models are made here, with random weights.
"""

import json
import logging
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import paraext
from paraext.encoders import hub
from paraext.encoders import onnx as onnx_encoder
from paraext.encoders.choosing import load_encoder, load_multilingual
from paraext.encoders.piece_table import load_table
from paraext.encoders.pieces import word_vectors
from paraext.engine.models import Lazy
from paraext.engine.settings import Settings
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.network.reading import Network
from tests.conftest import EXAMPLES
from tests.test_meaning import MORE, NOT, SAME
from tests.test_posterior import PLAIN, RETOLD, pairs

PIECES = [
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[PAD]",
    "the",
    "king",
    "died",
    "a",
    "war",
    "began",
    "##s",
    ".",
]
STATES = np.random.default_rng(0).normal(size=(len(PIECES), 8)).astype(np.float32)


def batch(*texts):
    return Batch.of(list(map(Sentence, texts)))


def word_pieces():
    tokenizer = Tokenizer(models.WordPiece({p: k for k, p in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An ONNX model that looks each piece up in STATES, which it keeps in a file of their own."""
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path / "cache")
    (folder := tmp_path / "model").mkdir()
    graph = helper.make_graph(
        [helper.make_node("Gather", ["states", "input_ids"], ["out"])],
        "look-up",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, [None, None, 8])],
        [numpy_helper.from_array(STATES, "states")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    external = {"save_as_external_data": True, "location": "model.onnx_data", "size_threshold": 0}
    onnx.save(model, folder / "model.onnx", **external)
    word_pieces().save(str(folder / "tokenizer.json"))
    return folder


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (None, STATES[[1, 4, 5, 2]].mean(0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, STATES[1]),
        ({"pooling_mode": "max"}, STATES[[1, 4, 5, 2]].max(0)),
        ({"pooling_mode_lasttoken": True}, STATES[2]),
    ],
)
def test_an_onnx_model_is_pooled_as_it_says(folder, config, expected):
    if config:
        (folder / "1_Pooling").mkdir()
        (folder / "1_Pooling/config.json").write_text(json.dumps(config))
    found, _ = load_encoder(str(folder)).encode(batch("the king", "a war began ."), words=False)
    np.testing.assert_allclose(found[0], expected / np.linalg.norm(expected), atol=1e-6)


@pytest.mark.parametrize("name", ["model.onnx_data", "tokenizer.json"])
def test_the_revision_covers_every_file(folder, name):
    before, data = load_encoder(str(folder)).revision, (folder / name).read_bytes()
    (folder / name).write_bytes(data[::-1] if name.endswith("data") else data + b" ")
    assert load_encoder(str(folder)).revision != before


def test_the_tokeniser_sees_whole_sentences(folder):
    """In a script without spaces, a word of ours is a letter, and a piece may hold several."""
    tokenizer = Tokenizer(models.Unigram([("<unk>", 0), ("a", -9), ("แมว", -1), ("นอน", -1)], 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    found, (words,) = load_encoder(str(folder)).encode(batch("แมวนอน"), words=True)
    units = STATES / np.linalg.norm(STATES, axis=1, keepdims=True)
    np.testing.assert_allclose(words, units[[2, 2, 2, 3, 3, 3]], atol=1e-6)
    assert found[0] @ STATES[2:4].sum(0) == pytest.approx(np.linalg.norm(STATES[2:4].sum(0)))


def test_pieces_go_to_the_words_that_they_spell():
    sentence = Sentence("Zoë ☃ cannot, won't sing")
    spellings = ["zo", "##e", "", "cannot", ",", "won", "'", "t", " sing"]
    members = word_vectors(sentence, spellings, np.eye(9, dtype=np.float32)) > 0
    expected = [[0, 1], [2], [3], [3], [4], [5], [6, 7], [8]]
    assert [np.flatnonzero(row).tolist() for row in members] == expected


def test_a_table_is_made_once_and_again_when_damaged(folder, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "paraext")
    made = load_table(str(folder))
    rows, (path,) = made.rows.copy(), hub.cache_folder().glob("*.table")
    assert load_table(str(folder)).revision == made.revision
    assert caplog.text.count("making the table") == 1
    assert not made.rows.flags.writeable  # It is the file's own memory.
    for change in lambda data: data[:9], lambda data: bytes([data[0] ^ 1]) + data[1:]:
        path.write_bytes(change(path.read_bytes()))
        assert np.array_equal(load_table(str(folder)).rows, rows)
    assert caplog.text.count("it is damaged") == 2
    monkeypatch.setattr(hub, "cache_folder", lambda: path / "no folder")
    assert load_table(str(folder)).revision == made.revision
    assert "HF_ASSETS_CACHE" in caplog.text


def test_static_is_the_default_unless_vectors_are_ones_own():
    assert Settings().similarity == "static"
    assert Settings(encoder=hub.DEFAULT_ENCODER).similarity == "hybrid"
    documents, vectors = [PLAIN, RETOLD], [np.eye(7)] * 2
    default, hybrid, static = (
        paraext.align(documents, vectors=vectors, similarity=similarity)
        for similarity in (None, "hybrid", "static")
    )
    assert default == hybrid != static


def test_static_links_words_that_share_no_stem():
    first = ["The monarch perished.", "Warfare erupted."]
    second = ["A king died.", "Battles began."]
    assert pairs([first, second]) == {(0, 0), (1, 1)}
    assert not pairs([first, second], similarity="lexical")


@pytest.mark.parametrize("preset", [None, "fast"])
def test_extract_runs_no_transformer(monkeypatch, preset):
    expected = list(map(str, paraext.align([PLAIN, RETOLD]).links))  # The table is made by now.
    monkeypatch.setattr(onnx_encoder.OnnxEncoder, "states", None)
    result = paraext.extract([PLAIN, RETOLD], preset=preset)
    assert list(map(str, result.links)) == expected and result.fragments


@pytest.mark.parametrize(
    "options", [{}, {"preset": "fast"}, {"aligner": "vec"}, {"fragments": "ngram"}]
)
def test_only_what_can_give_a_fragment_is_read_and_only_once(monkeypatch, options):
    seen, original = [], Network._read_batch  # noqa: SLF001

    def watched(self, windows):
        seen.extend(windows)
        return original(self, windows)

    monkeypatch.setattr(Network, "_read_batch", watched)
    end, aside = "That was the end of all troubles.", "Chapter notes follow on page nine."
    assert paraext.extract([[*PLAIN, end, aside], [*RETOLD, end]], **options).fragments
    assert sorted(seen) == sorted(tuple(Sentence(text).words) for text in (*PLAIN, *RETOLD))


@pytest.fixture(scope="module")
def torch_folder(tmp_path_factory):
    """With safetensors, the pooling "cls" and a prompt."""
    import transformers
    from sentence_transformers import SentenceTransformer

    folder = tmp_path_factory.mktemp("torch")
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=12, hidden_size=8, initializer_range=1.0, **sizes)
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    special_tokens = {f"{name}_token": f"[{name.upper()}]" for name in ("unk", "cls", "sep", "pad")}
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=word_pieces(), **special_tokens
    ).save_pretrained(folder)
    prompt = {"prompts": {"own": "a war "}, "default_prompt_name": "own"}
    SentenceTransformer(str(folder), device="cpu", **prompt).save(
        str(folder), create_model_card=False
    )
    (folder / "1_Pooling/config.json").write_text(
        json.dumps({"word_embedding_dimension": 8, "pooling_mode": "cls"})
    )
    return folder


def test_a_torch_model_has_its_own_pooling_and_prompt(torch_folder):
    from sentence_transformers import SentenceTransformer

    texts, model = (
        ["the kings died .", "a war"],
        SentenceTransformer(str(torch_folder), device="cpu"),
    )
    expected, encoder = (
        model.encode(texts, normalize_embeddings=True),
        load_encoder(str(torch_folder)),
    )
    for words in False, True:
        found, of_words = encoder.encode(batch(*texts), words=words)
        np.testing.assert_allclose(found, expected, atol=1e-5)
    assert not np.allclose(expected, model.encode(texts, prompt="", normalize_embeddings=True))
    states = model.encode(texts[0], output_value="token_embeddings").numpy()
    kings = states[4:6].sum(0)  # After [CLS], the prompt and "the".
    np.testing.assert_allclose(of_words[0][1], kings / np.linalg.norm(kings), atol=1e-5)
    assert pairs([texts, texts], encoder=torch_folder) >= {(0, 0), (1, 1)}


def test_a_torch_model_reads_a_long_sentence_to_its_end(torch_folder):
    texts = ["the king " * 600 + last for last in ("died", "war")]
    batch = Batch.of(list(map(Sentence, texts)))
    encoded = load_encoder(str(torch_folder)).encode(batch, words=True)
    assert not np.array_equal(*encoded.sentences)
    assert not np.allclose(encoded.words[0][-1], encoded.words[1][-1])


def test_a_device_that_is_not_there_is_named(torch_folder):
    with pytest.raises(paraext.ModelError, match="device 'cuda:99'"):
        paraext.align([PLAIN, RETOLD], encoder=torch_folder, device="cuda:99")


def test_options_that_cannot_take_effect_say_so(torch_folder, caplog):
    paraext.align([PLAIN, RETOLD], device="cuda")
    assert "no torch model" in caplog.text
    with pytest.raises(paraext.ModelError, match="made from an ONNX model"):
        paraext.align([PLAIN, RETOLD], encoder=torch_folder, similarity="static")


def test_without_the_extra_the_error_names_it(torch_folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(paraext.ModelError, match=r"paraext\[torch\]"):
        load_encoder(str(torch_folder))


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--version"], ["numpy"]),
        (["align", EXAMPLES, "-o", "run"], ["onnxruntime", "spacy", "torch"]),
        (["extract", EXAMPLES, "-o", "run", "--workers", "1"], ["scipy", "spacy", "torch"]),
    ],
)
def test_a_command_imports_only_what_it_needs(tmp_path, arguments, unwanted):
    paraext.align([PLAIN, RETOLD])
    command = [sys.executable, "-X", "importtime", "-m", "paraext", *arguments]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in printed.stderr.splitlines()}
    assert "paraext.cli" in imported and imported.isdisjoint(unwanted)


def test_cross_encoders_judge_pairs_and_fragments(cli, jsonl, tmp_path):
    pairs = [SAME, MORE, MORE[::-1], NOT]
    found = paraext.relate(pairs, preset="accurate")
    assert [answer.relation for answer in found] == ["equivalent", "narrower", "broader", "other"]
    texts = (
        "He rode a horse to town and bought a car.",
        "He rode a mule to town and got an automobile.",
    )
    corpus = jsonl(*({"doc": k, "text": text} for k, text in enumerate(texts)))
    cli("extract", corpus, "-o", tmp_path / "run", "--preset", "accurate")
    run = paraext.load_run(tmp_path / "run")
    assert [fragment.b.text.split()[-1] for fragment in run["default"].fragments] == ["automobile"]
    assert "nli-deberta" in run.manifest["models"]["judge cross"]


def test_accurate_names_the_extra_that_it_needs(cli, jsonl, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    options = "--preset", "accurate", "--device", "cpu:0", "--aligner", "hmm"
    assert "paraext[torch]" in cli("relate", jsonl({"a": "A", "b": "B"}), *options, status=2).err


def test_a_multilingual_encoder_cuts_segments_by_its_inner_word_vectors():
    small = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    chinese = (
        "船慢了下来，谁也看不见海岸。",
        "厨师问：“我们在哪儿？”",
        "船长没有回答。",
        "他在听远处的钟声。",
    )
    english = [
        "At noon a thick fog came up.",
        "The ship slowed down.",
        "Nobody could see the coast.",
    ]
    english += [
        '"Where are we?" asked the cook.',
        "The captain, listening to a far bell, was silent.",
    ]
    result = paraext.align([english, ["中午起了浓雾。", *chinese]], preset="bitext", encoder=small)
    found = [(segment.a.sentences, segment.b.sentences) for segment in result.segments]
    assert found == [([0], [0]), ([1, 2], [1]), ([3], [2]), ([4], [3, 4])]
    encoder = Lazy(load_multilingual, small, "cpu", files=(Path(small),)).loaded
    a, b = encoder.encode(batch("the dog sleeps", "es schläft der Hund"), words=True).words
    assert a.dtype == np.float16 and (a[1:] @ b.T).argmax(1).tolist() == [3, 1]
