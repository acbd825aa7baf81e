"""The cross-encoders of `--preset accurate`, made quick enough to teach the judge on a CPU."""

import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from scipy.special import expit, softmax
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from bench.fitting.common import cached
from paraext.base.onnx import session
from paraext.meaning import EVIDENCE
from paraext.meaning.cross import ENTAILMENT, REVISIONS, SIMILARITY

BATCH = 400  # Word pieces.
SHORT, LONG = 30, 128  # Word pieces in a pair.
BLOCK = 6000  # Pairs, after which the answers are saved.
SIMILARITY_STEP = 14  # The slower model reads one pair in so many.
INT8 = QuantType.QInt8


class Teacher:
    """A cross-encoder in ONNX Runtime, for pairs of up to `reach` word pieces if that is given.

    DeBERTa scores 512 relative positions however short a pair is. Without those that cannot occur,
    it gives the same answers several times as fast.
    """

    def __init__(self, name, reach=None):
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=REVISIONS[name])
        model = AutoModelForSequenceClassification.from_pretrained(
            name, revision=REVISIONS[name], attn_implementation="eager"
        )
        self.labels = model.config.label2id
        if reach:
            positions = model.deberta.encoder.rel_embeddings.weight
            middle = len(positions) // 2
            positions.data = positions.data[middle - reach : middle + reach]
            for layer in model.deberta.encoder.layer:
                layer.attention.self.pos_ebd_size = reach
        example = self.tokenizer([("a b", "c"), ("d", "e f")], return_tensors="pt")["input_ids"]
        axes = {"input_ids": {0: "pairs", 1: "pieces"}}
        options = {"input_names": list(axes), "dynamic_axes": axes, "opset_version": 17}
        with tempfile.TemporaryDirectory() as folder:
            whole, small = Path(folder, "whole.onnx"), Path(folder, "small.onnx")
            torch.onnx.export(model.eval(), (example,), whole, dynamo=False, **options)
            quantize_dynamic(
                whole, small, ["MatMul"], per_channel=True, reduce_range=True, weight_type=INT8
            )
            self._session = session(small)

    def __call__(self, pieces):
        """The logits of each pair, from its word pieces. A batch has pairs of one length."""
        by_length, logits = defaultdict(list), np.empty((len(pieces), len(self.labels)))
        for index, ids in enumerate(pieces):
            by_length[len(ids)].append(index)
        for length, indices in by_length.items():
            for batch in np.array_split(
                indices, min(length * len(indices) // BATCH + 1, len(indices))
            ):
                ids = np.array([pieces[index] for index in batch])
                logits[batch] = self._session.run(None, {"input_ids": ids})[0]
        return logits


class Teachers:
    """Each pair is read one way round only, which teaches more in the time than both ways do."""

    def __init__(self):
        self._short, self._long = Teacher(ENTAILMENT, SHORT), Teacher(ENTAILMENT, LONG)
        self._similarity = Teacher(SIMILARITY)

    def __call__(self, pairs):
        """A row of EVIDENCE for each pair of texts, with NaN for what was not asked."""
        answers = np.full((len(pairs), len(EVIDENCE)), np.nan, np.float32)
        pieces = self._short.tokenizer(pairs)["input_ids"]
        is_short = np.array([len(ids) <= SHORT for ids in pieces])
        labels = [self._short.labels["entailment"], self._short.labels["contradiction"]]
        columns = [EVIDENCE.index("a entails b"), EVIDENCE.index("contradiction")]
        for teacher, chosen in (self._short, is_short), (self._long, ~is_short):
            rows = np.flatnonzero(chosen)
            chances = softmax(teacher([pieces[row] for row in rows]), axis=1)
            answers[np.ix_(rows, columns)] = chances[:, labels]
        pieces = self._similarity.tokenizer(pairs[::SIMILARITY_STEP])["input_ids"]
        similarities = expit(self._similarity(pieces)[:, 0])
        answers[::SIMILARITY_STEP, EVIDENCE.index("similarity")] = similarities
        return answers


def answers(pairs):
    """Yield the teachers' answers block by block. They are slow, so they are kept."""
    teachers = cache(Teachers)
    for start in range(0, len(pairs), BLOCK):
        block = pairs[start : start + BLOCK]
        yield cached("answers", block, lambda block=block: teachers()(block))
