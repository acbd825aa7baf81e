"""The cross-encoders that teach the head, in int8, which is three times as fast on a CPU.

The entailment model is not that of `--preset accurate`, which int8 hardly speeds up.
"""

import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from scipy.special import expit, softmax
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from paraext.encoders.onnx import session
from paraext.meaning.cross import SIMILARITY

ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
BATCH = 24


class Teacher:
    def __init__(self, name):
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(
            name, attn_implementation="eager"
        )
        self.labels = model.config.label2id
        example = self._tokenizer([("a b", "c"), ("d", "e")], padding=True, return_tensors="pt")
        names = ["input_ids", "attention_mask"]
        axes = {own: {0: "pairs", 1: "pieces"} for own in names}
        options = {"input_names": names, "dynamic_axes": axes, "opset_version": 17, "dynamo": False}
        with tempfile.TemporaryDirectory() as folder:
            whole, small = Path(folder, "whole.onnx"), Path(folder, "small.onnx")
            torch.onnx.export(model.eval(), tuple(map(example.get, names)), whole, **options)
            quantize_dynamic(
                whole, small, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8
            )
            self._session = session(small)

    def __call__(self, pairs):
        ids = self._tokenizer(pairs)["input_ids"]
        order, found = np.argsort(list(map(len, ids))), []
        for start in range(0, len(ids), BATCH):
            own = {"input_ids": [ids[k] for k in order[start : start + BATCH]]}
            found += self._session.run(None, dict(self._tokenizer.pad(own, return_tensors="np")))
        return np.concatenate(found)[np.argsort(order)]


def answers(blocks):
    """For each block of pairs of texts, its rows of EVIDENCE."""
    entailment, similarity = Teacher(ENTAILMENT), Teacher(SIMILARITY)
    entails, contradicts = map(entailment.labels.get, ["entailment", "contradiction"])
    for pairs in blocks:
        chances = softmax(entailment([*pairs, *(pair[::-1] for pair in pairs)]), axis=1)
        forth, back = np.split(chances, 2)
        contradiction = (forth + back)[:, contradicts] / 2
        alike = expit(similarity(pairs)[:, 0])
        yield np.column_stack([forth[:, entails], back[:, entails], contradiction, alike])
