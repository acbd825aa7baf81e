"""Any sentence-transformers model, with its own pooling and prompt. It needs paraext[torch]."""

import hashlib
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from paraext.base.arrays import Floats, unit_rows
from paraext.base.devices import checked_device, one_torch_thread
from paraext.base.errors import ModelError
from paraext.encoders import Encoded
from paraext.encoders.pieces import model_text, word_vectors
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence

BATCH = {"cpu": 32, "other": 256}


class TorchEncoder:
    """A sentence is read as far as the model's own limit."""

    def __init__(self, source: str, device: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar
        except ImportError as error:
            raise ModelError(
                f"the encoder {source!r} needs sentence-transformers here, or a folder with "
                f"tokenizer.json and model.onnx ({error}); pip install 'paraext[torch]'"
            ) from None
        checked_device(device)
        disable_progress_bar()
        try:
            self._model = SentenceTransformer(source, device=device).eval()
        except Exception as error:  # It passes on whatever torch, json or the hub raise.
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"cannot load the encoder {source!r}: {cause}") from error
        self._lock, self._batch = threading.Lock(), BATCH.get(device, BATCH["other"])
        self._prompt = self._model.prompts.get(self._model.default_prompt_name) or ""
        self._spelling = lru_cache(maxsize=1 << 17)(
            lambda piece: self._model.tokenizer.decode([piece], skip_special_tokens=True)
        )
        digest = hashlib.sha256(f"{self._model!r}{self._prompt}".encode())
        for weights in self._model.state_dict().values():
            digest.update(weights.float().cpu().numpy().tobytes())
        self.revision = f"sentence-transformers sha256:{digest.hexdigest()[:16]}"

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Batches follow from the set of texts, since padding changes the last bits."""
        texts = list(map(model_text, batch.sentences))
        distinct = sorted(set(texts))
        with self._lock, one_torch_thread():
            kind = None if words else "sentence_embedding"
            options = {"batch_size": self._batch, "output_value": kind, "show_progress_bar": False}
            found = dict(zip(distinct, self._model.encode(distinct, **options), strict=True))
            if not words:
                return Encoded(unit_rows(np.array([found[text] for text in texts], np.float32)))
            outputs = [found[text] for text in texts]
            vectors = np.array([own["sentence_embedding"].float().cpu().numpy() for own in outputs])
            return Encoded(unit_rows(vectors), list(map(self._words, batch.sentences, outputs)))

    def _words(self, sentence: Sentence, output: Any) -> Floats:
        if "token_embeddings" not in output:
            raise ModelError("the encoder gives no vector for each token; pass --aligner hmm")
        tokenizer = self._model.tokenizer
        marks = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        pieces, mask = output["input_ids"].tolist(), output["attention_mask"].tolist()
        kept = [k for k, piece in enumerate(pieces) if mask[k] and piece not in marks]
        kept = kept[len(tokenizer.tokenize(self._prompt.rstrip())) :]
        states = output["token_embeddings"].float().cpu().numpy()[kept]
        return word_vectors(sentence, [self._spelling(pieces[k]) for k in kept], states)
