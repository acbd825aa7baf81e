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
    """ONNX Runtime where the model has an ONNX file that does all of its work, and else torch."""
    if device != CPU:
        return TorchEncoder(DEFAULT_FOR_TORCH if source == DEFAULT_ENCODER else source, device)
    folder, model = locate(source)
    if not model and any((folder / name).is_file() for name in (MODULES, "config.json")):
        return TorchEncoder(source, device)
    if model and source != DEFAULT_ENCODER and _has_more(folder):
        if importlib.util.find_spec("sentence_transformers"):
            return TorchEncoder(source, device)
        log.warning("%r has a prompt or layers that only paraext[torch] can run", source)
    return OnnxEncoder(folder, model)


def load_multilingual(source: str, device: str) -> Encoder:
    """Its word vectors are those of a middle layer, which only torch gives, or there are none."""
    folder = Path(source)
    only_onnx = onnx_in(folder) and not (folder / "config.json").is_file()
    if only_onnx or not importlib.util.find_spec("sentence_transformers"):
        return _WithoutWords(load_encoder(source, device))
    return TorchEncoder(source, device, inner=True)


class _WithoutWords:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.revision = encoder, getattr(encoder, "revision", "custom")

    def encode(self, batch: Batch, *, words: bool) -> Encoded:
        return self._encoder.encode(batch, words=False)


def _has_more(folder: Path) -> bool:
    try:
        modules, prompts = list[Any](
            json.loads(path.read_bytes()) if path.is_file() else {}
            for path in (folder / MODULES, folder / PROMPTS)
        )
        plain = all(module["type"].endswith(PLAIN_MODULES) for module in modules)
        return not plain or bool(prompts.get("default_prompt_name"))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder}: cannot read {MODULES} or {PROMPTS}: {error}") from None
