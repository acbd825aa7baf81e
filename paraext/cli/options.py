"""What the commands share: their flags, which come from Settings, and the progress bar."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from paraext.base.declared import Options
from paraext.engine.settings import Settings
from paraext.files.encodings import ENCODING_HELP, Encodings

T = TypeVar("T")
Commands = Any  # What add_subparsers returns has no public type.


class _AddEncoding(argparse.Action):
    """Collects the settings of a repeated --encoding."""

    def __call__(self, _: object, namespace: object, setting: Any, flag: object = None) -> None:
        earlier = getattr(namespace, self.dest)
        is_first = earlier is self.default
        setattr(namespace, self.dest, setting if is_first else f"{earlier}\n{setting}")


def add_command(
    commands: Commands, name: str, handler: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    """Add a command that calls `handler`, whose docstring is its help, and return its parser."""
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=handler.__doc__, description=handler.__doc__, allow_abbrev=False
    )
    parser.set_defaults(run=handler)
    return parser


def add_options(parser: argparse.ArgumentParser, kind: type[Options], *stages: str) -> None:
    """Add a flag for each field of `kind` that belongs to one of the stages."""
    for field in fields(kind):
        metadata = field.metadata
        if metadata["stage"] in stages:
            default_note = (
                "" if metadata["default"] is None else f" (default: {metadata['default']})"
            )
            keywords = {"type": metadata["kind"]}
            if metadata["choices"]:
                keywords = {"type": str.lower, "choices": metadata["choices"]}
            elif metadata["kind"] is bool:
                keywords = {"action": "store_true", "default": None}
                default_note = ""
            elif metadata["kind"] is Encodings:
                keywords = {"action": _AddEncoding}
            elif metadata["kind"] is tuple:
                keywords = {"nargs": 2, "metavar": ("A", "B")}
            flag = "--" + field.name.replace("_", "-")
            parser.add_argument(flag, help=metadata["help"] + default_note, **keywords)


def options_of(arguments: argparse.Namespace, kind: type[Options]) -> dict[str, Any]:
    """Pick the parsed arguments that are fields of `kind`."""
    names = {field.name for field in fields(kind)}
    return {name: value for name, value in vars(arguments).items() if name in names}


def settings_of(arguments: argparse.Namespace) -> Settings:
    """Build the settings from the parsed arguments."""
    return Settings(**options_of(arguments, Settings))


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add the positional arguments that name a corpus."""
    kinds = "text, Markdown, a web page, a book, subtitles, a table, JSON Lines or CoNLL-U"
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help=f"a folder, -, or a file of {kinds}"
    )


def add_corrections(parser: argparse.ArgumentParser, effect: str) -> None:
    """Add --corrections. `effect` says in its help what the command does with them."""
    text = f"a reviewer's verdicts, as the report saves them: {effect}; may be repeated"
    parser.add_argument(
        "--corrections", action="append", default=[], type=Path, metavar="FILE", help=text
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """Add --encoding, for a command that takes none of the reader's other flags."""
    parser.add_argument(
        "--encoding", action=_AddEncoding, default="utf-8", help=f"{ENCODING_HELP} (default: utf-8)"
    )


def add_workers(parser: Any) -> None:
    """Add --workers to a parser or a group of its arguments."""
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: one a core)")


def progress(
    items: Iterable[T], total: int | None = None, done: int = 0, *, unit: str
) -> Iterable[T]:
    """Wrap the items in a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, None, total, False, unit=f" {unit}", initial=done)
    return bar
