"""Lines and JSON records from a user's file, with errors that name the file and the line."""

import gzip
import hashlib
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from paraext.errors import InputError

STDIN = Path("-")
Record = dict[str, Any]


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, a .gz file or "-", each with its line end as "\\n"."""
    advice = f"not {encoding} text; name the file's encoding with --encoding"
    try:
        with _open(path) as raw:
            text = io.TextIOWrapper(raw, encoding, "surrogateescape")
            for number, line in enumerate(text, 1):
                if "\0" in line or _undecoded(line):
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


def _undecoded(line: str) -> bool:
    """Whether it holds the stand-ins for bytes that could not be decoded."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return True
    return False


def _open(path: Path) -> IO[bytes]:
    if path == STDIN:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def read_records(path: Path, encoding: str = "utf-8") -> Iterator[tuple[str, Record]]:
    """Each object of a JSON Lines file, with its place and its keys in lower case."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        where = place(path, number)
        try:
            record = json.loads(line)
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


def place(path: Path, line: int | None = None) -> str:
    name = "standard input" if path == STDIN else str(path)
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
        return f"{path.name} sha256:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def json_line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place once it is whole."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
