"""A model's files, from a folder or the Hugging Face hub, and paraext's own cache."""

import hashlib
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from paraext.base.errors import ModelError

log = logging.getLogger("paraext")
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_FOR_TORCH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/LaBSE"
TOKENIZER, MODULES, POOLING = "tokenizer.json", "modules.json", "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
MODEL_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"]
EXTERNAL_DATA = "_data", ".data"  # After the model's name, for weights that do not fit in it.
ADVICE = (
    "Pass --encoder FOLDER, a folder with tokenizer.json and model.onnx, or work without a model: "
    "--similarity lexical (and --aligner hmm for words and fragments)."
)


def cache_folder() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "paraext")


def onnx_in(folder: Path) -> Path | None:
    return next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)


def locate(source: str) -> tuple[Path, Path | None]:
    """The folder that holds the model's files, and its ONNX file if it has one."""
    if Path(source).is_dir():
        return Path(source), onnx_in(Path(source))
    try:
        if source != DEFAULT_ENCODER:
            return _from_hub(source)
        _, model = (fetch(source, name, DEFAULT_REVISION) for name in (TOKENIZER, MODEL_FILES[0]))
        return model.parents[1], model
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"the encoder {source!r} is not a folder and cannot be downloaded ({cause}). {ADVICE}"
        ) from error


def fetch(source: str, name: str, revision: str | None = None) -> Path:
    """The hub is asked only for what is not in its cache."""
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(source, name, revision=revision), str):
        return Path(cached)
    _ask(source, name, revision)
    return Path(hub.hf_hub_download(source, name, revision=revision))


def _ask(source: str, name: str, revision: str | None = None) -> None:
    """One request without retries, so that a machine with no network hears at once."""
    import huggingface_hub as hub

    hub.get_hf_file_metadata(hub.hf_hub_url(source, name, revision=revision), timeout=10)


def _from_hub(source: str) -> tuple[Path, Path | None]:
    """The hub's cache may hold only some of a model's files, so a note says when it has all."""
    first = _first(source, [TOKENIZER]) or fetch(source, "config.json")
    folder = first.parent
    note = cache_folder() / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.files"
    with suppress(OSError):
        names = note.read_text().split()
        if all((folder / name).exists() for name in names):
            return folder, folder / names[0] if names and names[0] in MODEL_FILES else None
    try:
        _ask(source, first.name)
    except Exception:
        log.warning("the hub does not answer, so %r is taken as the cache holds it", source)
        return folder, onnx_in(folder)
    model = _first(source, MODEL_FILES)
    beside = [f"{model.relative_to(folder).as_posix()}{end}" for end in EXTERNAL_DATA if model]
    found = [model, *(_first(source, [n]) for n in (*beside, MODULES, POOLING, PROMPTS))]
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text("\n".join(own.relative_to(folder).as_posix() for own in found if own))
    return folder, model


def _first(source: str, names: Iterable[str]) -> Path | None:
    """The first of these files that the model has."""
    from huggingface_hub.errors import HfHubHTTPError

    for name in names:
        try:
            return fetch(source, name)
        except HfHubHTTPError as error:
            if error.response.status_code not in (403, 404):
                raise
    return None
