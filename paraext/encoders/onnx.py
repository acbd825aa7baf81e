"""Sentence and word vectors from one pass of a transformer in ONNX Runtime."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from paraext.base.arrays import Floats, unit_rows
from paraext.base.errors import ModelError
from paraext.base.onnx import session
from paraext.base.threads import map_on_threads
from paraext.encoders import Encoded
from paraext.encoders.hub import EXTERNAL_DATA, MODEL_FILES, POOLING, TOKENIZER
from paraext.encoders.pieces import Tokenizer, model_text, word_vectors
from paraext.files.reading import digest
from paraext.model.batches import Batch

WINDOW = 254  # Word pieces; a longer sentence is read window by window.
BATCH = 192  # Word pieces, padding included.
THREADED = 200  # Sentences, from which threads are worth starting.

Window = tuple[int, ...]
# From a window's states, special tokens included. A long sentence's windows are summed.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.sum(0),
    "mean_sqrt_len_tokens": lambda states: states.sum(0),
    "cls": lambda states: states[0].copy(),
    "max": lambda states: states.max(0),
    "lasttoken": lambda states: states[-1].copy(),
    "weightedmean": lambda states: np.arange(1, len(states) + 1, dtype=np.float32) @ states,
}
# The older spelling of a pooling's configuration has a flag for each.
FLAGS = {"mean": "mean_tokens", "cls": "cls_token", "max": "max_tokens"}
FLAGS["weightedmean"] = "weightedmean_tokens"


class OnnxEncoder:
    """A BERT-like model in a folder. Each batch runs on one thread."""

    def __init__(self, folder: Path, model: Path | None) -> None:
        if not (model and (folder / TOKENIZER).is_file()):
            raise ModelError(f"{folder} must hold {TOKENIZER} and one of {', '.join(MODEL_FILES)}")
        beside_model = [Path(f"{model}{end}") for end in EXTERNAL_DATA]
        data = [path for path in beside_model if path.is_file()]
        try:
            self._session = session(model)
            self.tokenizer = Tokenizer(folder / TOKENIZER)
            pooling = _read_pooling(folder / POOLING)
            self._inputs = [node.name for node in self._session.get_inputs()]
            self._opening, self._closing = _special_tokens(self.tokenizer)
            self.first_piece = len(self._opening)
            trial = self.states([tuple(self.tokenizer.pieces("a"))])
        except Exception as error:  # Both libraries raise bare subclasses of Exception.
            raise ModelError(f"cannot load the encoder in {folder}: {error}") from error
        if trial.ndim != 3:
            raise ModelError(f"the encoder in {folder} must give a vector for each token")
        self._poolings = [POOLINGS[name] for name in pooling]
        self.revision = " ".join([*map(digest, [model, *data, folder / TOKENIZER]), *pooling])

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        """Compute unit vectors of the sentences and, on request, of their words.

        An int8 model's output depends on what shares the batch, so batches are made from the
        set of sentences alone, whatever their order.
        """

        def read(windows: list[Window]) -> dict[Window, tuple[Floats, Floats | None]]:
            outputs = {}
            opening = len(self._opening)
            for window, padded in zip(windows, self.states(windows), strict=True):
                state = padded[: opening + len(window) + len(self._closing)]
                pooled = np.concatenate([pool(state) for pool in self._poolings])
                piece_states = state[opening:][: len(window)] if words else None
                outputs[window] = pooled, piece_states
            return outputs

        sentences = batch.sentences
        pieces = [self.tokenizer.pieces(model_text(sentence)) for sentence in sentences]
        sentence_windows = list(map(_windows, pieces))
        batches = _batches({window for windows in sentence_windows for window in windows})
        output_of = {}
        for outputs in map_on_threads(read, batches, worth=len(sentences) >= THREADED):
            output_of.update(outputs)
        vectors, of_words = [], []
        for sentence, ids, windows in zip(sentences, pieces, sentence_windows, strict=True):
            sums, states = zip(*(output_of[window] for window in windows), strict=True)
            vectors.append(unit_rows(np.sum(sums, axis=0)[None])[0])
            if words:
                spellings = list(map(self.tokenizer.spelling, ids))
                of_words.append(word_vectors(sentence, spellings, np.concatenate(states)))
        return Encoded(np.array(vectors), of_words if words else None)

    def states(self, batch: Sequence[Window]) -> Floats:
        """Run the model: (windows, tokens, dimensions).

        A window's tokens are its special tokens and pieces, and then padding.
        """
        rows = [[*self._opening, *window, *self._closing] for window in batch]
        mask = np.arange(max(1, *map(len, rows))) < np.array([[len(row)] for row in rows])
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = [piece for row in rows for piece in row]
        feed = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
        feed["token_type_ids"] = np.zeros_like(ids)
        states: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states.astype(np.float32, copy=False)


def _read_pooling(path: Path) -> list[str]:
    """Read the poolings that sentence-transformers records. With none, it is the mean."""
    config = json.loads(path.read_bytes()) if path.is_file() else {"pooling_mode": "mean"}
    flagged = [name for name in POOLINGS if config.get(f"pooling_mode_{FLAGS.get(name, name)}")]
    named = config.get("pooling_mode") or flagged
    names = [named] if isinstance(named, str) else list(named)
    if not names or not set(names) <= set(POOLINGS):
        raise ValueError(f"{POOLING} must name one of {', '.join(POOLINGS)}")
    return names


def _special_tokens(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """Find the special tokens that the tokeniser puts before and after a text."""
    bare, wrapped = tokenizer.pieces("a"), tokenizer.pieces("a", special_tokens=True)
    start = wrapped.index(bare[0])
    return wrapped[:start], wrapped[start + len(bare) :]


def _windows(ids: list[int]) -> list[Window]:
    return [tuple(ids[start : start + WINDOW]) for start in range(0, max(len(ids), 1), WINDOW)]


def _batches(windows: set[Window]) -> Iterator[list[Window]]:
    """Sort the windows by length, and cut them into batches of at most BATCH pieces."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda ids: (len(ids), ids)):
        if batch and (len(batch) + 1) * (len(window) + 2) > BATCH:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
