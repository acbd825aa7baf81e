"""The encodings that a user names: one for all files, and others for single files."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from paraext.base.errors import InputError

ENCODING_HELP = "the input's encoding, or as FILE=NAME one file's; may be repeated"


class Encodings(str):
    """Settings such as "cp1252" and "es.srt=cp1252", one on each line.

    It is made of one setting, of several, or of a dict from files to encodings.
    """

    def __new__(cls, given: str | Iterable[str] | Mapping[object, str]) -> "Encodings":
        if isinstance(given, Mapping):
            given = [f"{file}={name}" for file, name in given.items()]
        return super().__new__(cls, given if isinstance(given, str) else "\n".join(given))


def encoding_of(path: Path, encodings: str) -> str | None:
    """Find the encoding that is named for a file, or else for all. UTF-8 for all is the default."""
    by_file = dict(_settings(encodings))
    for_all = by_file.pop("", "utf-8")
    own = [name for file, name in by_file.items() if _is_named(path, file)]
    return own[-1] if own else None if for_all == "utf-8" else for_all


def settings_for(path: Path, encodings: str) -> str:
    """Keep only the setting that holds for one file."""
    return f"{path}={name}" if (name := encoding_of(path, encodings)) else "utf-8"


def check_named_files(encodings: str, paths: list[Path]) -> None:
    """Refuse a setting for a file that is not among the inputs."""
    for file, name in _settings(encodings):
        if file and not any(_is_named(path, file) for path in paths):
            raise InputError(f"--encoding {file}={name}: no input is called {file}")


def _settings(encodings: str) -> Iterator[tuple[str, str]]:
    for setting in encodings.split("\n"):
        file, _, name = setting.rpartition("=")
        yield file, name


def _is_named(path: Path, file: str) -> bool:
    """Tell whether a name is the file's path, the end of that, or a folder that holds it."""
    parts = Path(file).parts
    ends_so = path.absolute().parts[-len(parts) :] == parts
    return ends_so or path.resolve().is_relative_to(Path(file).resolve())
