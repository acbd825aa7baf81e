"""The formats of input, and which one a file is in."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import STDIN, place, read_lines, unzipped
from paraext.inputs.epub import read_epub
from paraext.inputs.markdown import read_markdown
from paraext.inputs.pdf import read_pdf
from paraext.inputs.prose import Prose, read_plain
from paraext.inputs.subtitles import read_subtitles
from paraext.inputs.webpage import read_webpage
from paraext.inputs.word import read_docx


class Format(NamedTuple):
    """`read` takes a path and an encoding, for a format in which a file is one document.

    A table is read by `files/tables.py`.
    """

    extensions: str
    read: Callable[[Path, str], Prose] | None = None
    table: bool = False


FORMATS = {
    "jsonl": Format(".jsonl .ndjson .json"),
    "csv": Format(".csv .tsv .tab", table=True),
    "text": Format(".txt", read_plain),
    "markdown": Format(".md .markdown", read_markdown),
    "conllu": Format(".conllu"),
    "srt": Format(".srt", read_subtitles),
    "vtt": Format(".vtt", read_subtitles),
    "html": Format(".html .htm .xhtml", read_webpage),
    "epub": Format(".epub", read_epub),
    "docx": Format(".docx", read_docx),
    "pdf": Format(".pdf", read_pdf),
    "xlsx": Format(".xlsx", table=True),
    "parquet": Format(".parquet", table=True),
}
BY_EXTENSION = {end: name for name, own in FORMATS.items() for end in own.extensions.split()}
# Those in which a file names its documents and has no groups, so that a folder can hold them.
IN_FOLDERS = [name for name, own in FORMATS.items() if own.read or name == "conllu"]
UNREAD = {
    ".doc .odt .rtf .pages": "save it as .docx or .txt",
    ".xls .ods .numbers": "save it as .xlsx or .csv",
    ".mobi .azw .azw3": "convert it to .epub",
    ".ass .ssa": "convert it to .srt",
    ".mht .mhtml .webarchive": "save the page as .html",
    ".zip .7z .rar .tar .tgz .bz2 .xz .zst": "unpack it first",
}
RECORD = re.compile(r"""\s*\[?\s*\{\s*(?:["'}]|$)""")


def named_format(path: Path) -> str | None:
    return BY_EXTENSION.get(unzipped(path).suffix.lower())


def format_of(path: Path, encoding: str, unknown: str | None = None) -> str:
    """By its extension. Otherwise it is text, unless it opens as JSON does, or is a pipe."""
    for extensions, advice in UNREAD.items():
        if unzipped(path).suffix.lower() in extensions.split():
            raise InputError(f"{place(path)}: this kind of file cannot be read; {advice}")
    if kind := named_format(path) or unknown:
        return kind
    if path == STDIN or not path.is_file():
        return "jsonl"
    return (
        "jsonl" if RECORD.match(next(filter(str.strip, read_lines(path, encoding)), "")) else "text"
    )
