"""Which library runs a named model."""

import importlib.util
import json
import logging
from pathlib import Path
from typing import Any

from paraext.base.devices import CPU
from paraext.base.errors import ModelError
from paraext.encoders import Encoded, Encoder
from paraext.encoders.hub import (
    DEFAULT_ENCODER,
    DEFAULT_FOR_TORCH,
    MODULES,
    PROMPTS,
    locate,
    onnx_in,
)
from paraext.encoders.onnx import OnnxEncoder
from paraext.encoders.torch import TorchEncoder
from paraext.model.batches import Batch

log = logging.getLogger("paraext")
PLAIN_MODULES = "Transformer", "Pooling", "Normalize"


def load_encoder(source: str, device: str = CPU) -> Encoder:
    """Load a model: in ONNX Runtime if its ONNX file does all of its work, and else in torch."""
    if device != CPU:
        return TorchEncoder(DEFAULT_FOR_TORCH if source == DEFAULT_ENCODER else source, device)
    folder, model = locate(source)
    if not model and any((folder / name).is_file() for name in (MODULES, "config.json")):
        return TorchEncoder(source, device)
    if model and source != DEFAULT_ENCODER and _needs_torch(folder):
        if importlib.util.find_spec("sentence_transformers"):
            return TorchEncoder(source, device)
        log.warning("%r has a prompt or layers that only paraext[torch] can run", source)
    return OnnxEncoder(folder, model)


def load_multilingual(source: str, device: str) -> Encoder:
    """Load an encoder for translations.

    Its word vectors are those of a middle layer, which only torch gives, or there are none.
    """
    folder = Path(source)
    only_onnx = onnx_in(folder) and not (folder / "config.json").is_file()
    if only_onnx or not importlib.util.find_spec("sentence_transformers"):
        return _WithoutWords(load_encoder(source, device))
    return TorchEncoder(source, device, inner=True)


class _WithoutWords:
    """An encoder that gives no word vectors, even on request."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.revision = getattr(encoder, "revision", "custom")

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        return self._encoder.encode(batch, words=False)


def _needs_torch(folder: Path) -> bool:
    """Tell whether the model has a prompt or layers that its ONNX file leaves out."""
    try:
        modules, prompts = list[Any](
            json.loads(path.read_bytes()) if path.is_file() else {}
            for path in (folder / MODULES, folder / PROMPTS)
        )
        plain = all(module["type"].endswith(PLAIN_MODULES) for module in modules)
        return not plain or bool(prompts.get("default_prompt_name"))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder}: cannot read {MODULES} or {PROMPTS}: {error}") from None
