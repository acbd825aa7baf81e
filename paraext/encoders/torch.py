"""Any sentence-transformers model, with its own pooling and prompt. It needs paraext[torch]."""

import hashlib
import sys
import threading
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from paraext.base.arrays import Floats, unit_rows
from paraext.base.devices import check_device, one_torch_thread
from paraext.base.errors import ModelError
from paraext.base.process import is_dedicated_process
from paraext.encoders import Encoded
from paraext.encoders.pieces import model_text, word_vectors
from paraext.model.batches import Batch

BATCH = {"cpu": 32, "other": 256}
SPECIAL_TOKENS = 4  # The most that a model adds to a text.


class TorchEncoder:
    """A sentence-transformers model as an encoder. A long sentence is read window by window.

    With `inner`, word vectors are those of the middle layer, where a multilingual model has
    translated words closest, and are kept in half precision.
    """

    def __init__(self, source: str, device: str, inner: bool = False) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar
        except ImportError as error:
            raise ModelError(
                f"the encoder {source!r} needs sentence-transformers here, or a folder with "
                f"tokenizer.json and model.onnx ({error}); pip install 'paraext[torch]'"
            ) from None
        check_device(device)
        if is_dedicated_process():
            disable_progress_bar()
        try:
            self._model = SentenceTransformer(source, device=device).eval()
        except Exception as error:  # It passes on whatever torch, json or the hub raise.
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"cannot load the encoder {source!r}: {cause}") from error
        self._precision = np.float16 if inner else np.float32
        if inner and (transformer := self._model.transformers_model):
            transformer.config.output_hidden_states = True
            self._model[-1].register_forward_hook(_use_middle_layer)
        self._lock = threading.Lock()
        self._batch_size = BATCH.get(device, BATCH["other"])
        self._prompt = self._model.prompts.get(self._model.default_prompt_name) or ""
        self._spelling = lru_cache(maxsize=1 << 17)(
            lambda piece: self._model.tokenizer.decode([piece], skip_special_tokens=True)
        )
        digest = hashlib.sha256(f"{self._model!r}{self._prompt}".encode())
        for weights in self._model.state_dict().values():
            digest.update(weights.float().cpu().numpy().tobytes())
        self.revision = f"sentence-transformers sha256:{digest.hexdigest()[:16]}"

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Compute unit vectors of the sentences and, on request, of their words.

        Batches follow from the set of texts, since padding changes the last bits.
        """
        sentences = batch.sentences
        windows = {text: self._windows(text) for text in map(model_text, sentences)}
        distinct = sorted(set(chain.from_iterable(windows.values())), key=_by_length)
        vectors, pieces = {}, {}
        options = {"batch_size": self._batch_size, "output_value": None, "show_progress_bar": False}
        for start in range(0, len(distinct), self._batch_size):
            texts = distinct[start : start + self._batch_size]
            with self._lock, one_torch_thread():
                outputs = self._model.encode(texts, **options)
            for text, output in zip(texts, outputs, strict=True):
                vectors[text] = output["sentence_embedding"].float().cpu().numpy()
                if words:
                    pieces[text] = self._pieces(output)
        pooled = []
        of_words: list[Floats] = []
        for sentence in sentences:
            texts = windows[model_text(sentence)]
            weights = [len(text) or 1 for text in texts]
            pooled.append(np.average([vectors[text] for text in texts], 0, weights))
            if words:
                spellings, states = zip(*map(pieces.__getitem__, texts), strict=True)
                found = word_vectors(
                    sentence, [*chain(*spellings)], np.concatenate(states, dtype=np.float32)
                )
                of_words.append(found.astype(self._precision, copy=False))
        return Encoded(unit_rows(np.array(pooled, np.float32)), of_words if words else None)

    def _windows(self, text: str) -> list[str]:
        """Halve a text, at a space if it has one, until each part is within the model's limit."""
        limit = (self._model.max_seq_length or sys.maxsize) - SPECIAL_TOKENS
        whole = self._prompt + text
        if len(whole.encode(errors="replace")) < limit or len(text) < 2:
            return [text]
        with self._lock:
            if len(self._model.tokenizer.tokenize(whole, verbose=False)) <= limit:
                return [text]
        middle = text.rfind(" ", len(text) // 4, len(text) // 2 + 1)
        middle = middle if middle > 0 else len(text) // 2
        return self._windows(text[:middle]) + self._windows(text[middle:].lstrip())

    def _pieces(self, output: Any) -> tuple[list[str], Floats]:
        """List a text's pieces and their states, without special tokens and the prompt."""
        if "token_embeddings" not in output:
            raise ModelError("the encoder gives no vector for each token; pass --aligner hmm")
        tokenizer = self._model.tokenizer
        special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        pieces, mask = output["input_ids"].tolist(), output["attention_mask"].tolist()
        positions = [k for k, piece in enumerate(pieces) if mask[k] and piece not in special]
        positions = positions[len(tokenizer.tokenize(self._prompt.rstrip())) :]
        states = output["token_embeddings"].float().cpu().numpy()[positions]
        return [self._spelling(pieces[k]) for k in positions], states.astype(self._precision)


def _by_length(text: str) -> tuple[int, str]:
    return len(text), text


def _use_middle_layer(_: Any, __: Any, features: dict[str, Any]) -> None:
    """Put the middle layer's states in place of the last one's, as a forward hook."""
    if layers := features.pop("all_layer_embeddings", None):
        features["token_embeddings"] = layers[len(layers) // 2]
