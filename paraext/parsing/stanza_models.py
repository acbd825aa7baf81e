"""Stanza's English pipelines, loaded from its hub or a folder and run on the package's tokens."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paraext.base.devices import CPU, check_device, one_torch_thread
from paraext.base.errors import ModelError
from paraext.model.sentences import Sentence
from paraext.text.tokens import plain

INSTALL = "`pip install 'paraext[stanza]'` gets"
_LOADING = threading.Lock()  # Loading sets and restores the level of Stanza's one logger.


class StanzaPipeline:
    """A Stanza pipeline of the named processors, which one thread runs at a time.

    `options` go to stanza.Pipeline. With a folder, nothing is downloaded.
    """

    def __init__(
        self, processors: Sequence[str], folder: str | None, device: str = CPU, **options: Any
    ) -> None:
        with _LOADING:
            self._pipeline = _load(processors, folder, device, options)
        self._lock = threading.Lock()
        self.revision = _revision(self._pipeline, processors)

    def __call__(self, sentences: Sequence[Sentence]) -> Any:
        """Annotate one or more sentences, each with a word, as one stanza.Document."""
        tokens = [[plain(word) or "_" for word in sentence.words] for sentence in sentences]
        with self._lock, one_torch_thread():
            return self._pipeline(tokens)


def _load(
    processors: Sequence[str], folder: str | None, device: str, options: dict[str, Any]
) -> Any:
    if folder is not None and not Path(folder, "resources.json").is_file():
        raise ModelError(
            f"{folder} has no resources.json; --stanza-models FOLDER takes a folder "
            "as `stanza.download('en', model_dir=FOLDER)` leaves it"
        )
    try:
        import stanza
    except ImportError as error:
        raise ModelError(f"Stanza cannot be imported ({error}); {INSTALL} it") from error

    check_device(device)
    source = {"download_method": "reuse_resources"}
    if folder is not None:
        source = {"download_method": "none", "dir": folder}
    try:
        pipeline = stanza.Pipeline(
            "en",
            processors=["tokenize", *processors],
            tokenize_pretokenized=True,
            allow_unknown_language=True,
            device=device,  # Stanza would take a GPU unasked.
            logging_level="CRITICAL",
            **source,
            **options,
        )
    except ImportError as error:
        cause = error.__context__ or error
        raise ModelError(f"Stanza lacks a package ({cause}); {INSTALL} it") from error
    except Exception as error:  # Stanza passes on whatever torch, json or the network raise.
        # Its own report of a missing file fails with a KeyError when resources.json is empty.
        cause = (error.__context__ or error) if isinstance(error, KeyError) else error
        raise _load_error(processors, folder, str(cause)) from error
    if missing := [name for name in processors if name not in pipeline.processors]:
        raise _load_error(missing, folder, "resources.json lists none")
    return pipeline


def _load_error(processors: Sequence[str], folder: str | None, cause: str) -> ModelError:
    summary = cause.strip().partition("\n")[0]
    return ModelError(
        f"Stanza's English models for {', '.join(processors)} cannot be loaded from "
        f"{folder or 'its hub'} ({summary}); name a folder that has them with "
        "--stanza-models FOLDER"
    )


def _revision(pipeline: Any, processors: Sequence[str]) -> str:
    """Give Stanza's version and a digest of the weights, as file names outlive their contents."""
    import stanza

    digest = hashlib.sha256()
    for name in processors:
        if path := pipeline.config.get(f"{name}_model_path"):
            with Path(path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"stanza {stanza.__version__} {digest.hexdigest()[:12]}"
