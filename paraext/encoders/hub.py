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
UNREACHABLE = "ConnectError", "ConnectionError", "ConnectTimeout", "OfflineModeIsEnabled"
ADVICE = (
    "Pass --encoder FOLDER, a folder with tokenizer.json and model.onnx, or work without a model: "
    "--similarity lexical (and --aligner hmm for words and fragments)."
)


def cache_folder() -> Path:
    """Return paraext's folder in the hub's cache of assets."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "paraext")


def onnx_in(folder: Path) -> Path | None:
    """Find the first of MODEL_FILES that a folder holds."""
    return next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)


def locate(source: str) -> tuple[Path, Path | None]:
    """Find or download a model. Returns its folder, and its ONNX file if it has one."""
    if Path(source).is_dir():
        return Path(source), onnx_in(Path(source))
    try:
        if source != DEFAULT_ENCODER:
            return _download(source)
        fetch(source, TOKENIZER, DEFAULT_REVISION)
        model = fetch(source, MODEL_FILES[0], DEFAULT_REVISION)
        return model.parents[1], model
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"the encoder {source!r} is not a folder and cannot be downloaded ({cause}). {ADVICE}"
        ) from error


def fetch(source: str, name: str, revision: str | None = None) -> Path:
    """Return the path of a model's file, and download it only if it is not in the hub's cache."""
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(source, name, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    _check_reachable(source, name, revision)
    return Path(hub.hf_hub_download(source, name, revision=revision))


def _check_reachable(source: str, name: str, revision: str | None = None) -> None:
    """Raise at once where there is no hub to connect to. The client retries any other fault."""
    import huggingface_hub as hub

    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(source, name, revision=revision), timeout=10)
    except Exception as error:  # Its class is that of whichever HTTP client the hub uses.
        if type(error).__name__ in UNREACHABLE:
            raise


def _download(source: str) -> tuple[Path, Path | None]:
    """Download a model's files, and return what `locate` does.

    The hub's cache may hold only some of them, so a note says when it has all.
    """
    first = _fetch_first(source, [TOKENIZER]) or fetch(source, "config.json")
    folder = first.parent
    note = cache_folder() / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.complete"
    with suppress(OSError):
        names = note.read_text().split()
        if all((folder / name).exists() for name in names):
            has_onnx = names and names[0] in MODEL_FILES
            return folder, folder / names[0] if has_onnx else None
    try:
        _check_reachable(source, first.name)
    except Exception:
        log.warning("the hub does not answer, so %r is taken as the cache holds it", source)
        return folder, onnx_in(folder)
    model = _fetch_first(source, MODEL_FILES)
    data_names = [f"{model.relative_to(folder).as_posix()}{end}" for end in EXTERNAL_DATA if model]
    other_names = *data_names, MODULES, POOLING, PROMPTS
    paths = [model, *(_fetch_first(source, [name]) for name in other_names)]
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text("\n".join(path.relative_to(folder).as_posix() for path in paths if path))
    return folder, model


def _fetch_first(source: str, names: Iterable[str]) -> Path | None:
    """Fetch the first of these files that the model has. Only a 404 shows that it lacks one."""
    for name in names:
        try:
            return fetch(source, name)
        except Exception as error:  # From a mirror of the hub, the client's error has it as cause.
            responses = (getattr(link, "response", None) for link in (error, error.__cause__))
            if not any(getattr(response, "status_code", 0) == 404 for response in responses):
                raise
    return None
