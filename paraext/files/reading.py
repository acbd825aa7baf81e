"""Lines and JSON records from a user's file, with errors that name the file and the line."""

import gzip
import hashlib
import io
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from shlex import quote
from typing import IO, Any

import msgspec

from paraext.base.errors import InputError, printable
from paraext.files.encodings import encoding_of

STDIN = Path("-")
Record = dict[str, Any]
MOST_CHARACTERS = 100_000_000  # Of a line, and of a file that is one document.
# Text packs to a third or a tenth. Past its first bytes, a file may unpack to this many times.
FREE_BYTES = 32 << 20
MOST_PACKING = 200
BINARY_SIGNATURES: dict[str | tuple[str, ...], str] = {
    "%PDF-": "PDF, which needs the extension .pdf",
    "PK\3\4": "an archive; DOCX, EPUB and XLSX need their own extensions",
    "PAR1": "Parquet, which needs the extension .parquet",
    "\x1f\udc8b": "gzipped, which needs the extension .gz",
    ("\udc89PNG", "\udcff\udcd8\udcff"): "a picture",
}


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of a file, a .gz file or "-", each with its line end as "\\n".

    Here as everywhere, `encoding` may be `Encodings`, with settings for single files.
    """
    opening, encoding = "", encoding_of(path, encoding) or "utf-8"
    try:
        with open_bytes(path) as raw:
            text = io.TextIOWrapper(raw, encoding, "surrogateescape")
            for number, line in enumerate(iter(partial(text.readline, MOST_CHARACTERS), ""), 1):
                if number == 1:
                    opening = line[:8]
                if len(line) == MOST_CHARACTERS:
                    raise too_long_error(place(path, number), "line")
                if "\0" in line or not (line.isascii() or _is_decoded(line)):
                    raise InputError(
                        f"{place(path, number)}: {not_text_advice(path, encoding, opening)}"
                    )
                if number == 1 and line.startswith("ï»¿"):
                    raise InputError(f"{place(path)}: this is UTF-8; leave out --encoding")
                yield line.lstrip("\ufeff")
    except UnicodeError:
        raise InputError(f"{place(path)}: {not_text_advice(path, encoding)}") from None
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{place(path)}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """Read a whole file as `read_lines` does, within the limit on a document's length."""
    text = io.StringIO()
    for line in read_lines(path, encoding):
        text.write(line)
        if text.tell() >= MOST_CHARACTERS:
            raise too_long_error(place(path), "document")
    return text.getvalue()


def not_text_advice(path: Path, encoding: str, opening: str = "") -> str:
    """Say what to do about a file that cannot be decoded, and opens like this."""
    for signature, description in BINARY_SIGNATURES.items():
        if opening.startswith(signature):
            return f"not text, but {description}"
    if "\0" in opening and "\0" not in opening[:4]:
        return "it has a NUL character, so it is damaged or is no text"
    return f"not {encoding} text; name its encoding, as in --encoding {quote(f'{path}=cp1252')}"


def without_gz(path: Path) -> Path:
    """Return the path without a final .gz."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def too_long_error(where: str, what: str) -> InputError:
    """Make the error for a line or a document that is past the limit."""
    return InputError(f"{where}: a {what} must have fewer than {MOST_CHARACTERS:,} characters")


def _is_decoded(line: str) -> bool:
    """Tell whether the line is free of the stand-ins for bytes that could not be decoded."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True


def open_bytes(path: Path) -> IO[bytes]:
    """Open a file, a .gz file or "-" to read its unpacked bytes."""
    if path == STDIN:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if path.suffix.lower() != ".gz":
        return path.open("rb")
    if path.is_file():
        _check_packing(path)
    return gzip.open(path)  # type: ignore[return-value]


def _check_packing(path: Path) -> None:
    """Refuse a .gz file that unpacks to too many times its size.

    This is a pass of its own, since unpacking is far quicker than reading what comes out.
    """
    with path.open("rb") as packed, gzip.open(packed) as file:
        while file.read(1 << 20):
            if file.tell() > max(FREE_BYTES, MOST_PACKING * packed.tell()):
                raise InputError(
                    f"{place(path)} unpacks to over {MOST_PACKING} times its size, which no text "
                    "does; if it is text, unpack it first"
                )


def read_records(
    path: Path, encoding: str = "utf-8", advice: Callable[[str], str] | None = None
) -> Iterator[tuple[str, Record]]:
    """Yield each object of a JSON Lines file after its place, with its keys also in lower case.

    `advice` says what to do about a first line that is in another format.
    """
    for where, line in placed_lines(path, encoding):
        yield where, parse_record(where, line, advice)
        advice = None


def placed_lines(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Yield each line that is not blank, after its place."""
    name = place(path)
    lines = enumerate(read_lines(path, encoding), 1)
    return ((f"{name}:{number}", line) for number, line in lines if line and not line.isspace())


def parse_record(where: str, line: str, advice: Callable[[str], str] | None = None) -> Record:
    """Parse a line of JSON Lines, as `read_records` does."""
    try:
        record = _parse_json(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        hint = _hint(line, advice)
        raise InputError(f"{where}: expected one JSON object a line ({cause}){hint}") from None
    if not isinstance(record, dict):
        excerpt = f"{line.strip():.40}{_hint(line, advice)}"
        raise InputError(f"{where}: expected one JSON object a line, not {excerpt}")
    return {key.strip().lower(): value for key, value in record.items()} | record


def _hint(line: str, advice: Callable[[str], str] | None) -> str:
    """Return what to add to the error about a line that is no JSON object."""
    if re.match(r"\s*(?:\[\s*(?:\{|$)|\{\s*$)", line):
        return "; for JSON in a list or over several lines, write each object on a line of its own"
    if advice and not line.lstrip().startswith("{"):
        return f"; {advice(line)}"
    return ""


def _parse_json(line: str) -> Any:
    """Parse JSON quickly, or else with Python's parser, which takes NaN and names faults well."""
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        return json.loads(line)


def place(path: Path, line: int | None = None) -> str:
    """Name a file, or a line of it, for a message."""
    name = "standard input" if path == STDIN else printable(path)
    return f"{name}:{line}" if line else name


@contextmanager
def locate_errors(where: str) -> Iterator[None]:
    """Prefix an InputError with its place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def digest(path: Path) -> str:
    """Identify a file by its name and the start of its SHA-256."""
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return f"{printable(path.name)} sha256:{sha256[:16]}"


def checksum(file: IO[bytes], size: int = sys.maxsize, crc: int = 0) -> int:
    """Compute the CRC-32, carried on from `crc`, of at most `size` more bytes."""
    while size and (block := file.read(min(size, 1 << 20))):
        crc = zlib.crc32(block, crc)
        size -= len(block)
    return crc
