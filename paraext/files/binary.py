"""Files that a library opens: within the size limits, and with errors that name the file."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paraext.base.errors import InputError, ModelError, ParaextError
from paraext.files.reading import FREE_BYTES, MOST_PACKING, STDIN, open_bytes, place, without_gz

# Office keeps an encrypted file in the container of its formats from before 2007.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
ENCRYPTED_FLAG = 1  # Among the flags of a ZIP archive's member.


@contextmanager
def as_plain_file(path: Path, kind: str) -> Iterator[Path]:
    """Yield the path of a plain file, which for a pipe or a .gz file is a copy.

    A failure within becomes an error that names the file, and `kind` as its format.
    """
    with name_file_in_errors(path, kind):
        if path != STDIN and path.is_file() and without_gz(path) == path:
            yield path
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "input")
            with open_bytes(path) as source, copy.open("wb") as file:
                shutil.copyfileobj(source, file)
            yield copy


@contextmanager
def name_file_in_errors(path: Path, kind: str) -> Iterator[None]:
    """Turn a library's failure into an error that names the file."""
    try:
        yield
    except ImportError as error:
        raise ModelError(
            f"{place(path)}: reading {kind} needs {error.name}: pip install 'paraext[formats]'"
        ) from None
    except (ParaextError, MemoryError):
        raise
    except Exception as error:  # Parsers raise all kinds of errors on damaged bytes.
        if isinstance(error, FileNotFoundError | PermissionError):
            raise InputError(f"{place(path)}: {error.strerror}") from None
        cause = str(error).partition("\n")[0]
        raise InputError(f"{place(path)} is damaged, or is not {kind} ({cause:.100})") from None


@contextmanager
def as_checked_zip(path: Path, kind: str) -> Iterator[Path]:
    """Yield a plain file as `as_plain_file` does, after checking each member of the ZIP archive."""
    with as_plain_file(path, kind) as file:
        with file.open("rb") as raw:
            if raw.read(len(OLD_OFFICE)) == OLD_OFFICE:
                raise encrypted_error(path, f", or in an Office format older than {kind}")
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_unpacked(path, file.stat().st_size, unpacked)
            for member in archive.infolist():
                if member.flag_bits & ENCRYPTED_FLAG:
                    raise encrypted_error(path)
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError(f"{member.filename!r} is packed by another method")
                with archive.open(member) as content:  # Its checksum shows a size that lies.
                    while content.read(1 << 20):
                        pass
        yield file


def check_unpacked(path: Path, packed: int, unpacked: int) -> None:
    """Refuse a file of `packed` bytes that unpacks to too many."""
    if unpacked > FREE_BYTES and unpacked > MOST_PACKING * packed:
        raise InputError(
            f"{place(path)} unpacks to over {MOST_PACKING} times its size, which no text does"
        )


def encrypted_error(path: Path, otherwise: str = "") -> InputError:
    """Make the error for a file with a password. `otherwise` names another possible cause."""
    return InputError(f"{place(path)} is encrypted{otherwise}; save a copy without a password")
