"""The static table: made once from a transformer, then cached, checked and memory-mapped.

Its file has the rows (int8), their weights (float32), and a CRC-32 of those and of the tokeniser
beside it. Its name says what it was made from, and by which RECIPE.
"""

import hashlib
import logging
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats, unit_rows
from paraext.base.errors import ModelError
from paraext.base.threads import map_on_threads
from paraext.encoders import hub
from paraext.encoders.onnx import OnnxEncoder
from paraext.encoders.pieces import Tokenizer
from paraext.files.writing import draft_beside

log = logging.getLogger("paraext")
RECIPE = 1
WIDTH = 256  # The principal components that are kept.
WHITENING = 0.25  # Each is divided by this power of its variance.
BLOCK = 64  # An int8 model's output depends on what shares the batch, so blocks are fixed.
RANK_OFFSET = 5
CRC_BYTES = 4
INT8_MAX = 127


class PieceTable(NamedTuple):
    """A vector for each word piece: `rows` is (pieces, dimensions), and `weights` is (pieces,).

    A row times its weight is as long as the log of its piece's rank in the vocabulary.
    """

    rows: NDArray[np.int8]
    weights: Floats
    tokenizer: Tokenizer
    revision: str


def load_table(source: str) -> PieceTable:
    """Load a model's table from the cache, and make it first if need be.

    The default's table needs neither the hub's library nor the model once it is made.
    """
    encoder = None if source == hub.DEFAULT_ENCODER else _load_source_transformer(source)
    made_from = (
        hashlib.sha256(encoder.revision.encode()).hexdigest() if encoder else hub.DEFAULT_REVISION
    )
    path = hub.cache_folder() / f"static-{RECIPE}-{made_from[:16]}.table"
    if table := _read(path):
        return table
    import filelock

    encoder = encoder or _load_source_transformer(source)
    tokenizer = (hub.locate(source)[0] / hub.TOKENIZER).read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path.with_suffix(".lock")):
            table = _read(path)  # Another process may have made it meanwhile.
            if not table:
                _write(path, tokenizer, encoder)
    except OSError as error:
        log.warning("cannot keep the table (%s); HF_ASSETS_CACHE can name another folder", error)
        data = _make(encoder)
        return _unpack(np.frombuffer(data, np.uint8), encoder.tokenizer, _crc(data, tokenizer))
    table = table or _read(path)
    if not table:
        raise ModelError(f"{path} does not read as it was written")
    return table


def _load_source_transformer(source: str) -> OnnxEncoder:
    folder, model = hub.locate(source)
    if not model:
        raise ModelError(
            f"a static table is made from an ONNX model, and {source!r} has no model.onnx; "
            "use it with --similarity hybrid and --aligner vec"
        )
    return OnnxEncoder(folder, model)


def _write(path: Path, tokenizer: bytes, encoder: OnnxEncoder) -> None:
    reason = ", since it is damaged" if path.exists() else ", once"
    log.info("making the table of word vectors in %s%s", path.parent, reason)
    data = _make(encoder)
    sealed = data + _crc(data, tokenizer).to_bytes(CRC_BYTES)
    for target, content in (path.with_suffix(".json"), tokenizer), (path, sealed):
        with draft_beside(target) as draft:
            draft.write_bytes(content)
            draft.replace(target)


def _crc(data: bytes | memoryview, tokenizer: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(tokenizer))


def _read(path: Path) -> PieceTable | None:
    """Map a table into memory, or return None if it is missing or damaged."""
    with suppress(OSError, ValueError):
        mapped = np.asarray(np.memmap(path, np.uint8, "r"))
        tokenizer = path.with_suffix(".json")
        data, crc = mapped[:-CRC_BYTES], int.from_bytes(mapped[-CRC_BYTES:].tobytes())
        if _crc(data.data, tokenizer.read_bytes()) == crc:
            return _unpack(data, Tokenizer(tokenizer), crc)
    return None


def _unpack(data: NDArray[np.uint8], tokenizer: Tokenizer, crc: int) -> PieceTable:
    size = tokenizer.size
    rows, weights = data[: -4 * size].view(np.int8), data[-4 * size :].view("<f4")
    return PieceTable(
        rows.reshape(size, -1), weights, tokenizer, f"static {RECIPE} crc32:{crc:08x}"
    )


def _make(encoder: OnnxEncoder) -> bytes:
    """Compute a table's rows and weights, as its file has them.

    A row is the piece's state when it stands alone, in the whitened space of all of them.
    """
    from tqdm import tqdm

    size = encoder.tokenizer.size
    blocks = [[(piece,) for piece in range(k, min(k + BLOCK, size))] for k in range(0, size, BLOCK)]
    outputs = map_on_threads(
        lambda block: encoder.states(block)[:, encoder.first_piece].copy(), blocks
    )
    with_progress = tqdm(
        outputs, "word vectors", len(blocks), leave=False, unit=" blocks", disable=None
    )
    states = np.concatenate(list(with_progress))
    # The vocabulary has special tokens and single characters, then words, the commonest first.
    spellings = map(encoder.tokenizer.spelling, range(size))
    first_word = next(
        (k for k, text in enumerate(spellings) if len(text) > 2 and text.isalpha()), 0
    )
    states -= states[first_word:].mean(0)
    variances, axes = np.linalg.eigh(np.cov(states[first_word:].T))
    components = np.flatnonzero(variances > 1e-9 * variances[-1])[-WIDTH:]
    vectors = unit_rows(states @ (axes[:, components] / variances[components] ** WHITENING))
    scales = np.maximum(np.abs(vectors).max(1), 1e-12) / INT8_MAX
    rarity = np.log(np.maximum(np.arange(size) - first_word, 0) + RANK_OFFSET)
    rows = np.round(vectors / scales[:, None]).astype(np.int8)
    return b"".join([rows.tobytes(), (scales * rarity).astype("<f4").tobytes()])
