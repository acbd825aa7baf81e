"""Whether a run's files still hold what was written."""

import codecs
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from paraext.base.errors import InputError
from paraext.files.reading import Record, checksum, place
from paraext.model.documents import name_order
from paraext.runs.manifest import COUNTED, MANIFEST, WORD_MODEL, files_of, kinds_of
from paraext.runs.records import DECODERS, FILES

CRC = "crc32:{:08x}"
CHANGED = f"it has changed since it was written, by the checksum in {MANIFEST}"
Line = tuple[int, int, bytes]  # Its number, its offset in the file, and itself without its end.


def lines_of(path: Path, number: int = 1, offset: int = 0) -> Iterator[Line]:
    """Read a file's lines, from the one with this number and offset.

    A byte order mark, other line ends and empty lines, as editors leave them, are no damage.
    """
    with path.open("rb") as file:
        file.seek(offset)
        for raw in file:
            if line := raw.removeprefix(codecs.BOM_UTF8).strip():
                yield number, offset, line
            number, offset = number + 1, offset + len(raw)


def decoded(path: Path, kind: str, line: Line) -> Record:
    """Decode and check a line of a file of this kind."""
    try:
        record: Record = DECODERS[kind].decode(line[2])
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise damaged(place(path, line[0]), str(error)) from None
    return record


def damaged(where: object, cause: str) -> InputError:
    """Make the error for a damaged file."""
    return InputError(
        f"{where} is damaged: {cause}; restore it, or make the run again with --overwrite"
    )


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return CRC.format(checksum(file))


def verify(folder: Path, manifest: Record) -> None:
    """Raise an InputError unless a run's files are all there, and match its manifest."""
    for name in files_of(manifest):
        if not (folder / name).is_file():
            raise damaged(folder, f"it has no {name}")
    sums = manifest.get("checksums", {})
    if manifest["format_version"] > 1 and set(sums) != set(files_of(manifest)):
        raise damaged(folder / MANIFEST, "it lacks a checksum for each file")
    if WORD_MODEL in sums and checksum_of(folder / WORD_MODEL) != sums[WORD_MODEL]:
        raise damaged(folder / WORD_MODEL, CHANGED)
    for kind in kinds_of(manifest):
        path, count = folder / FILES[kind], manifest["counts"].get(COUNTED[kind], 0)
        if checksum_of(path) != sums.get(path.name):
            _examine(path, kind, count, sums.get(path.name))


def _examine(path: Path, kind: str, count: int, expected: str | None) -> None:
    """Check a file line by line, to name the fault. Format 1 has no other check."""
    lines, crc, last = 0, 0, None
    for line in lines_of(path):
        record = decoded(path, kind, line)
        key = name_order(record["group"]), *ORDER[kind](record)
        # Two fragments may start at one place.
        if last and (key < last or (key == last and kind != "fragments")):
            raise damaged(
                place(path, line[0]), "the lines are not in the order they were written in"
            )
        lines, crc, last = lines + 1, zlib.crc32(line[2] + b"\n", crc), key
    if lines != count:
        raise damaged(path, f"it has {lines:,} lines, and {MANIFEST} counts {count:,}")
    if expected and expected != CRC.format(crc):
        raise damaged(path, CHANGED)


def _pair_order(record: Record) -> tuple[Any, ...]:
    a, b = record["a"], record["b"]
    names = name_order(a["doc"]), name_order(b["doc"])
    indices = (side.get("sentence", side.get("sentences")) for side in (a, b))
    return *names, *indices, a.get("start", 0)


# The order of each file's lines within a group.
ORDER: dict[str, Callable[[Record], tuple[Any, ...]]] = {
    "sentences": lambda record: (name_order(record["doc"]), record["sentence"]),
    "table": lambda record: (record["row"],),
    "links": _pair_order,
    "fragments": _pair_order,
    "segments": _pair_order,
    "coverage": lambda record: (name_order(record["doc"]), record["sentence"]),
}
