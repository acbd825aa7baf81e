"""The accurate judge: a cross-encoder for entailment and one for similarity, in torch."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.devices import CPU, check_device, one_torch_thread
from paraext.base.errors import ModelError
from paraext.base.process import is_dedicated_process
from paraext.coref.wording import is_possessive
from paraext.meaning import EVIDENCE, Questions
from paraext.model.sentences import Sentence, WordSpan
from paraext.text.artefacts import remove_artefacts
from paraext.text.tokens import plain

ENTAILMENT = "cross-encoder/nli-deberta-v3-xsmall"
SIMILARITY = "cross-encoder/stsb-distilroberta-base"
# The fitted weights hold for these revisions.
REVISIONS = {
    ENTAILMENT: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    SIMILARITY: "6b71347df6e2b34246b53e06d6bce70ef67de368",
}


class CrossEncoders:
    """A judge whose models read the two spans together, without the sentences around them."""

    name = "cross"

    def __init__(self, device: str = CPU) -> None:
        self._models = [_load_model(name, device) for name in (ENTAILMENT, SIMILARITY)]
        self._lock = threading.Lock()
        self._batch_size = 16 if device == CPU else 512
        self.revision = " ".join(f"{name}@{revision}" for name, revision in REVISIONS.items())

    def source(self, aligner: str) -> str:
        """Name this judge's weights."""
        return self.name  # Its weights are fitted with the vec aligner, and serve for any.

    def __call__(self, questions: Questions) -> Floats:
        return self.evidence_for(
            [(span_text(a, x), span_text(b, y)) for a, x, b, y in questions.listed()]
        )

    def evidence_for(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Give each pair of texts a row of EVIDENCE: pairs × 4."""
        if not pairs:
            return np.empty((0, len(EVIDENCE)), np.float32)
        entailment, similarity = self._models
        both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
        labels = entailment.config.label2id
        forward, backward = np.split(self._predict(entailment, both_ways, apply_softmax=True), 2)
        return np.column_stack(
            [
                forward[:, labels["entailment"]],
                backward[:, labels["entailment"]],
                (forward + backward)[:, labels["contradiction"]] / 2,
                self._predict(similarity, [min(pair, pair[::-1]) for pair in pairs]),
            ]
        )

    def _predict(self, model: Any, pairs: list[tuple[str, str]], **options: bool) -> Floats:
        """Run a model on each pair of texts.

        Batches follow from the set of pairs, since padding changes the last bits.
        """
        distinct = sorted(set(pairs), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        with self._lock, one_torch_thread():
            predictions = model.predict(
                distinct, batch_size=self._batch_size, show_progress_bar=False, **options
            )
        rows = {pair: row for row, pair in enumerate(distinct)}
        return np.asarray(predictions, np.float32)[[rows[pair] for pair in pairs]]


def span_text(sentence: Sentence, span: WordSpan) -> str:
    """Write a span's text, with the one name that each replaced pronoun or alias compares as."""
    first, last = sentence.offsets(*span)
    parts = []
    for word in filter(sentence.replaced.__contains__, range(*span)):
        parts += [sentence.text[first : sentence.spans[word][0]], sentence.forms[word].title()]
        if is_possessive(sentence, word):
            parts.append("'s")
        first = sentence.spans[word][1]
    return " ".join(plain(remove_artefacts("".join(parts) + sentence.text[first:last])).split())


def _load_model(name: str, device: str) -> Any:
    try:
        from sentence_transformers import CrossEncoder
        from transformers.utils.logging import disable_progress_bar
    except ImportError as error:
        raise ModelError(
            f"the cross-encoders need sentence-transformers ({error}); pip install 'paraext[torch]'"
        ) from None
    check_device(device)
    if is_dedicated_process():
        disable_progress_bar()
    try:
        return CrossEncoder(name, device=device, revision=REVISIONS[name])
    except Exception as error:  # It passes on whatever torch, json or the hub raise.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the cross-encoder {name!r}: {cause}") from error
