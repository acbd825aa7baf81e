"""The files that `report` and `export` make from a run, and how each is known as paraext's own."""

import json
from contextlib import suppress
from pathlib import Path

from paraext.files.reading import digest

REPORT = "report.html"
REPORT_SIGNS = b"<!doctype html>", b"require-trusted-types-for", b"<title>paraext report</title>"
REPORT_END = b"</html>\n"
TOKEN_FILES = "tokens.a.txt", "tokens.b.txt"
# Token files have no room for a sign, so their digests lie beside them.
TOKEN_DIGESTS = ".paraext-tokens.json"


def is_report(path: Path) -> bool:
    """Say whether a file opens and ends as a report does."""
    with path.open("rb") as file:
        head = file.read(2048)
        file.seek(max(path.stat().st_size - len(REPORT_END), 0))
        return file.read() == REPORT_END and all(sign in head for sign in REPORT_SIGNS)


def has_digests(path: Path) -> bool:
    return bool(read_digests(path))


def is_token_file(path: Path) -> bool:
    return digest(path) in read_digests(path.with_name(TOKEN_DIGESTS))


def derived_in(folder: Path) -> list[Path]:
    """List a folder's report and token files, in an order in which they can be deleted."""
    tests = {REPORT: is_report, **dict.fromkeys(TOKEN_FILES, is_token_file)}
    tests[TOKEN_DIGESTS] = has_digests
    paths = [folder / name for name in tests]
    return [path for path in paths if path.is_file() and tests[path.name](path)]


def write_digests(draft: Path, digests: list[str]) -> None:
    draft.write_text(json.dumps({"paraext": digests}) + "\n", newline="\n")


def read_digests(path: Path) -> list[str]:
    """Read a file of digests. One that is missing or is not paraext's has none."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return list(json.loads(path.read_bytes())["paraext"])
    return []
