"""Sentence and word vectors from one pass of a transformer in ONNX Runtime."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from paraext.base.arrays import Floats, starts_of, unit_rows
from paraext.base.errors import ModelError
from paraext.encoders import Encoded
from paraext.files.reading import digest
from paraext.model.sentences import Sentence
from paraext.text.tokens import plain

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"]
WINDOW = 254  # Word pieces; a longer sentence is read window by window.
BATCH = 192  # Word pieces, padding included.
ADVICE = (
    "Pass --encoder FOLDER, a folder with tokenizer.json and model.onnx, or work without a model: "
    "--similarity lexical (and --aligner hmm for words and fragments)."
)

Window = tuple[int, ...]


class OnnxEncoder:
    """A BERT-like model, by its name on the Hugging Face hub or its folder, on one thread."""

    def __init__(self, source: str) -> None:
        import onnxruntime

        model, tokenizer = locate(source)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                os.fspath(model), options, providers=["CPUExecutionProvider"]
            )
            encode = _load_tokenizer(tokenizer)
        except Exception as error:  # Both libraries raise bare subclasses of Exception.
            raise ModelError(f"cannot load the encoder {source!r}: {error}") from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        marks = encode("", True)
        self._opening, self._closing = marks[:1], marks[1:]
        self._pieces = lru_cache(maxsize=1 << 17)(lambda word: encode(plain(word), False))
        self.revision = digest(model)
        if self._run([tuple(self._pieces("a"))]).ndim != 3:
            raise ModelError(f"the encoder {source!r} must give a vector for each token")

    def encode(self, sentences: Sequence[Sentence], *, words: bool) -> Encoded:
        """Unit vectors of the sentences and, on request, of their words.

        An int8 model's output depends on what shares the batch, so batches are made from the
        set of sentences alone, whatever their order.
        """
        pieces = [[self._pieces(word) for word in _surface_forms(s)] for s in sentences]
        windows = [_windows(sentence) for sentence in pieces]
        states = {}
        for batch in _batches({window for sentence in windows for window in sentence}):
            for window, padded in zip(batch, self._run(batch), strict=True):
                state = padded[: len(self._opening) + len(window) + len(self._closing)]
                inner = state[len(self._opening) :][: len(window)]
                states[window] = state.sum(0), inner if words else None
        vectors, word_vectors = [], []
        for own, parts in zip(pieces, windows, strict=True):
            sums, inners = zip(*(states[window] for window in parts), strict=True)
            vectors.append(unit_rows(np.sum(sums, axis=0)[None])[0])
            if words:
                starts = starts_of([len(word) for word in own])
                positions = np.arange(starts[-1])
                member = (starts[:-1, None] <= positions) & (positions < starts[1:, None])
                word_vectors.append(unit_rows(member.astype("f4") @ np.concatenate(inners)))
        return Encoded(np.array(vectors), word_vectors if words else None)

    def _run(self, batch: list[Window]) -> Floats:
        rows = [[*self._opening, *window, *self._closing] for window in batch]
        mask = np.arange(max(map(len, rows))) < np.array([[len(row)] for row in rows])
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = [piece for row in rows for piece in row]
        feed = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
        feed["token_type_ids"] = np.zeros_like(ids)
        states: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states.astype(np.float32, copy=False)


def _windows(words: list[list[int]]) -> list[Window]:
    ids = tuple(piece for word in words for piece in word)
    return [ids[start : start + WINDOW] for start in range(0, max(len(ids), 1), WINDOW)]


def _batches(windows: set[Window]) -> Iterator[list[Window]]:
    batch: list[Window] = []
    for window in sorted(windows, key=lambda ids: (len(ids), ids)):
        if batch and (len(batch) + 1) * (len(window) + 2) > BATCH:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _surface_forms(sentence: Sentence) -> Iterator[str]:
    """The words as the model met them in training: "don" and "'t", not "do" and "n't"."""
    negations = [word.lower() in ("n't", "n’t") for word in sentence.words] + [False]
    for index, (word, spaced) in enumerate(zip(sentence.words, sentence.spaced, strict=True)):
        if negations[index] and index:
            yield word[1:]
        else:
            yield " " * spaced + word + "n" * negations[index + 1]


def _load_tokenizer(path: Path) -> Callable[[str, bool], list[int]]:
    """Version 1 of tokenizers has another interface, and transformers still asks for version 0."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(os.fspath(path))
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        tokenizer = tokenizer.compile()
    else:
        tokenizer.no_padding()
        tokenizer.no_truncation()
    return lambda text, marks: list(tokenizer.encode(text, add_special_tokens=marks).ids)


def locate(source: str) -> tuple[Path, Path]:
    """The model's and the tokenizer's file. The hub is asked only for what is not in its cache."""
    if Path(source).is_dir():
        return _files(Path(source))
    import huggingface_hub as hub

    try:
        for name in MODEL_FILES:
            cached = [hub.try_to_load_from_cache(source, f) for f in (name, "tokenizer.json")]
            if isinstance(cached[0], str) and isinstance(cached[1], str):
                return Path(cached[0]), Path(cached[1])
        # One request without retries, so that a machine with no network hears at once.
        hub.get_hf_file_metadata(hub.hf_hub_url(source, "tokenizer.json"), timeout=10)
        tokenizer = Path(hub.hf_hub_download(source, "tokenizer.json"))
        name = next((f for f in MODEL_FILES[:-1] if hub.file_exists(source, f)), MODEL_FILES[-1])
        return Path(hub.hf_hub_download(source, name)), tokenizer
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"the encoder {source!r} is not a folder and cannot be downloaded ({cause}). {ADVICE}"
        ) from error


def _files(folder: Path) -> tuple[Path, Path]:
    for name in MODEL_FILES:
        if (folder / name).is_file() and (folder / "tokenizer.json").is_file():
            return folder / name, folder / "tokenizer.json"
    raise ModelError(f"{folder} must hold tokenizer.json and one of {', '.join(MODEL_FILES)}")
