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
from paraext.base.threads import spread
from paraext.encoders import hub
from paraext.encoders.onnx import OnnxEncoder
from paraext.encoders.pieces import Tokenizer
from paraext.files.writing import drafted

log = logging.getLogger("paraext")
RECIPE = 1
WIDTH = 256  # The principal components that are kept.
WHITENING = 0.25  # Each is divided by this power of its variance.
BLOCK = 64  # An int8 model's output depends on what shares the batch, so blocks are fixed.
RANK_OFFSET = 5
CRC_BYTES, LARGEST = 4, 127


class PieceTable(NamedTuple):
    """A row times its weight is as long as the log of its piece's rank in the vocabulary."""

    rows: NDArray[np.int8]
    weights: Floats
    tokenizer: Tokenizer
    revision: str


def load_table(source: str) -> PieceTable:
    """The default's table needs neither the hub's library nor the model once it is made."""
    encoder = None if source == hub.DEFAULT_ENCODER else _encoder(source)
    made_from = (
        hashlib.sha256(encoder.revision.encode()).hexdigest() if encoder else hub.DEFAULT_REVISION
    )
    path = hub.cache_folder() / f"static-{RECIPE}-{made_from[:16]}.table"
    if table := _read(path):
        return table
    import filelock

    encoder = encoder or _encoder(source)
    tokenizer = (hub.locate(source)[0] / hub.TOKENIZER).read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path.with_suffix(".lock")):
            if not (table := _read(path)):  # Another process may have made it meanwhile.
                _write(path, tokenizer, encoder)
    except OSError as error:
        log.warning("cannot keep the table (%s); HF_ASSETS_CACHE can name another folder", error)
        data = _make(encoder)
        return _unpacked(np.frombuffer(data, np.uint8), encoder.tokenizer, _crc(data, tokenizer))
    if not (table := table or _read(path)):
        raise ModelError(f"{path} does not read as it was written")
    return table


def _encoder(source: str) -> OnnxEncoder:
    folder, model = hub.locate(source)
    if not model:
        raise ModelError(
            f"a static table is made from an ONNX model, and {source!r} has no model.onnx; "
            "use it with --similarity hybrid and --aligner vec"
        )
    return OnnxEncoder(folder, model)


def _write(path: Path, tokenizer: bytes, encoder: OnnxEncoder) -> None:
    again = ", since it is damaged" if path.exists() else ", once"
    log.info("making the table of word vectors in %s%s", path.parent, again)
    data = _make(encoder)
    sealed = data + _crc(data, tokenizer).to_bytes(CRC_BYTES)
    for target, content in (path.with_suffix(".json"), tokenizer), (path, sealed):
        with drafted(target) as draft:
            draft.write_bytes(content)
            draft.replace(target)


def _crc(data: bytes | memoryview, tokenizer: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(tokenizer))


def _read(path: Path) -> PieceTable | None:
    """None if it is missing or damaged."""
    with suppress(OSError, ValueError):
        mapped, tokenizer = np.asarray(np.memmap(path, np.uint8, "r")), path.with_suffix(".json")
        data, crc = mapped[:-CRC_BYTES], int.from_bytes(mapped[-CRC_BYTES:].tobytes())
        if _crc(data.data, tokenizer.read_bytes()) == crc:
            return _unpacked(data, Tokenizer(tokenizer), crc)
    return None


def _unpacked(data: NDArray[np.uint8], tokenizer: Tokenizer, crc: int) -> PieceTable:
    size = tokenizer.size
    rows, weights = data[: -4 * size].view(np.int8), data[-4 * size :].view("<f4")
    return PieceTable(
        rows.reshape(size, -1), weights, tokenizer, f"static {RECIPE} crc32:{crc:08x}"
    )


def _make(encoder: OnnxEncoder) -> bytes:
    """Each piece's state when it stands alone, in the whitened space of all of them."""
    from tqdm import tqdm

    size = encoder.tokenizer.size
    blocks = [[(piece,) for piece in range(k, min(k + BLOCK, size))] for k in range(0, size, BLOCK)]
    found = spread(lambda block: encoder.states(block)[:, encoder.first_piece].copy(), blocks)
    shown = tqdm(found, "word vectors", len(blocks), False, unit=" blocks", disable=None)
    states = np.concatenate(list(shown))
    # The vocabulary has marks and single characters first, and then words, the commonest first.
    spellings = map(encoder.tokenizer.spelling, range(size))
    first = next((k for k, own in enumerate(spellings) if len(own) > 2 and own.isalpha()), 0)
    states -= states[first:].mean(0)
    variances, axes = np.linalg.eigh(np.cov(states[first:].T))
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[-WIDTH:]
    vectors = unit_rows(states @ (axes[:, kept] / variances[kept] ** WHITENING))
    steps = np.maximum(np.abs(vectors).max(1), 1e-12) / LARGEST
    rarity = np.log(np.maximum(np.arange(size) - first, 0) + RANK_OFFSET)
    rows = np.round(vectors / steps[:, None]).astype(np.int8)
    return b"".join([rows.tobytes(), (steps * rarity).astype("<f4").tobytes()])
