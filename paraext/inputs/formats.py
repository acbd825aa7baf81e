"""The formats of input, and which one a file is in."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from paraext.base.errors import InputError
from paraext.files.reading import STDIN, place, read_lines, without_gz
from paraext.inputs.epub import read_epub
from paraext.inputs.markdown import read_markdown
from paraext.inputs.pdf import read_pdf
from paraext.inputs.prose import Prose, read_plain
from paraext.inputs.subtitles import read_subtitles
from paraext.inputs.webpage import read_webpage
from paraext.inputs.word import read_docx


class Format(NamedTuple):
    """A format of input: its extensions, separated by spaces, and how it is read.

    `read` is for a format in which a file is one document. It takes a path, the encodings, and
    whether to read everything: also what is no part of the story, as notes and captions.

    A table is read by `files/tables.py`.
    """

    extensions: str
    read: Callable[[Path, str, bool], Prose] | None = None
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
BY_EXTENSION = {
    extension: name for name, entry in FORMATS.items() for extension in entry.extensions.split()
}
# Those in which a file names its documents and has no groups, so that a folder can hold them.
IN_FOLDERS = [name for name, entry in FORMATS.items() if entry.read or name == "conllu"]
UNSUPPORTED = {
    ".doc .odt .rtf .pages": "save it as .docx or .txt",
    ".xls .ods .numbers": "save it as .xlsx or .csv",
    ".mobi .azw .azw3": "convert it to .epub",
    ".ass .ssa": "convert it to .srt",
    ".mht .mhtml .webarchive": "save the page as .html",
    ".tmx .xlf .xliff .sdlxliff .mqxliff .mxliff": "export its segments as a table or as text",
    ".zip .7z .rar .tar .tgz .bz2 .xz .zst": "unpack it first",
}
MARKUP = re.compile(r"(?i)\s*<(?:\?xml|!doctype|html|tmx|xliff)\b")
RECORD = re.compile(r"""\s*\[?\s*\{\s*(?:["'}]|$)""")


def named_format(path: Path) -> str | None:
    """Return the format that the file's extension names, if any."""
    return BY_EXTENSION.get(without_gz(path).suffix.lower())


def format_of(path: Path, encoding: str, fallback: str | None = None) -> str:
    """Return a file's format: the one that its extension names, or else `fallback`.

    Without either it is text, unless it opens as JSON does, or is a pipe. Markup is refused.
    """
    for extensions, advice in UNSUPPORTED.items():
        if without_gz(path).suffix.lower() in extensions.split():
            raise InputError(f"{place(path)}: this kind of file cannot be read; {advice}")
    if kind := named_format(path):
        return kind
    if path == STDIN or not path.is_file():
        return fallback or "jsonl"
    first_line = next(filter(str.strip, read_lines(path, encoding)), "")
    if MARKUP.match(first_line):
        raise InputError(
            f"{place(path)} is markup, not prose; for a page, pass --input-format html"
        )
    return fallback or ("jsonl" if RECORD.match(first_line) else "text")
