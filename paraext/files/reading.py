"""Lines and JSON records from a user's file, with errors that name the file and the line."""

import gzip
import hashlib
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from paraext.base.errors import InputError, printable

STDIN = Path("-")
Record = dict[str, Any]
MOST_CHARACTERS = 100_000_000  # Of a line, and of a file that is one document.
# Text packs to a third or a tenth. Past its first bytes, a file may unpack to this many times.
FREE_BYTES, MOST_PACKING = 32 << 20, 200


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, a .gz file or "-", each with its line end as "\\n"."""
    advice = f"not {encoding} text; name the file's encoding with --encoding"
    try:
        with _open(path) as raw:
            text = io.TextIOWrapper(raw, encoding, "surrogateescape")
            for number, line in enumerate(iter(partial(text.readline, MOST_CHARACTERS), ""), 1):
                if len(line) == MOST_CHARACTERS:
                    raise _too_long(place(path, number), "line")
                if "\0" in line or not (line.isascii() or _decoded(line)):
                    raise InputError(f"{place(path, number)}: {advice}")
                if number == 1 and line.startswith("ï»¿"):
                    raise InputError(f"{place(path)}: this is UTF-8; leave out --encoding")
                yield line.lstrip("\ufeff")
    except UnicodeError:
        raise InputError(f"{place(path)}: {advice}") from None
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{place(path)}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    text = io.StringIO()
    for line in read_lines(path, encoding):
        text.write(line)
        if text.tell() >= MOST_CHARACTERS:
            raise _too_long(place(path), "document")
    return text.getvalue()


def _too_long(where: str, what: str) -> InputError:
    return InputError(f"{where}: a {what} must have fewer than {MOST_CHARACTERS:,} characters")


def _decoded(line: str) -> bool:
    """Whether it is without the stand-ins for bytes that could not be decoded."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True


def _open(path: Path) -> IO[bytes]:
    if path == STDIN:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if path.suffix.lower() != ".gz":
        return path.open("rb")
    if path.is_file():
        _check_packing(path)
    return gzip.open(path)  # type: ignore[return-value]


def _check_packing(path: Path) -> None:
    """In a pass of its own, since unpacking is far quicker than reading what comes out."""
    with path.open("rb") as packed, gzip.open(packed) as file:
        while file.read(1 << 20):
            if file.tell() > max(FREE_BYTES, MOST_PACKING * packed.tell()):
                raise InputError(
                    f"{place(path)} unpacks to over {MOST_PACKING} times its size, which no text "
                    "does; if it is text, unpack it first"
                )


def read_records(path: Path, encoding: str = "utf-8") -> Iterator[tuple[str, Record]]:
    """Each object of a JSON Lines file, with its place and its keys in lower case."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        where = place(path, number)
        try:
            record = _parsed(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            advice = (
                "" if line.lstrip().startswith("{") else "; for another format, see --input-format"
            )
            raise InputError(
                f"{where}: expected one JSON object a line ({cause}){advice}"
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{where}: expected one JSON object a line, not {line.strip():.40}")
        yield where, {key.strip().lower(): value for key, value in record.items()} | record


def _parsed(line: str) -> Any:
    """Python's own parser is slower, but takes NaN, and names faults well."""
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        return json.loads(line)


def place(path: Path, line: int | None = None) -> str:
    name = "standard input" if path == STDIN else printable(path)
    return f"{name}:{line}" if line else name


@contextmanager
def located(where: str) -> Iterator[None]:
    """Prefix an InputError with its place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def digest(path: Path) -> str:
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    return f"{printable(path.name)} sha256:{found[:16]}"


def checksum(file: IO[bytes], size: int = sys.maxsize, crc: int = 0) -> int:
    """The CRC-32, carried on from `crc`, of at most `size` more bytes."""
    while size and (block := file.read(min(size, 1 << 20))):
        crc, size = zlib.crc32(block, crc), size - len(block)
    return crc
