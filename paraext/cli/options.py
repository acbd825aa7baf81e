"""What the commands share: their flags, which come from Settings, and the progress bar."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from paraext.base.declared import Options
from paraext.engine.settings import Settings

T = TypeVar("T")
Commands = Any  # What add_subparsers returns has no public type.


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    """A command whose help is its function's docstring."""
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
    )
    parser.set_defaults(run=run)
    return parser


def add_options(parser: argparse.ArgumentParser, kind: type[Options], *stages: str) -> None:
    for entry in fields(kind):
        about = entry.metadata
        if about["stage"] in stages:
            default = "" if about["default"] is None else f" (default: {about['default']})"
            shape = {"type": about["kind"]}
            if about["choices"]:
                shape = {"type": str.lower, "choices": about["choices"]}
            elif about["kind"] is bool:
                shape, default = {"action": "store_true"}, ""
            elif about["kind"] is tuple:
                shape = {"nargs": 2, "metavar": ("A", "B")}
            flag = "--" + entry.name.replace("_", "-")
            parser.add_argument(flag, help=about["help"] + default, **shape)


def options_of(arguments: argparse.Namespace, kind: type[Options]) -> dict[str, Any]:
    names = {entry.name for entry in fields(kind)}
    return {name: value for name, value in vars(arguments).items() if name in names}


def settings_of(arguments: argparse.Namespace) -> Settings:
    return Settings(**options_of(arguments, Settings))


def add_inputs(parser: argparse.ArgumentParser) -> None:
    kinds = "text, Markdown, a web page, a book, subtitles, a table, JSON Lines or CoNLL-U"
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help=f"a folder, -, or a file of {kinds}"
    )


def add_corrections(parser: argparse.ArgumentParser, effect: str) -> None:
    text = f"a reviewer's verdicts, as the report saves them: {effect}; may be repeated"
    parser.add_argument(
        "--corrections", action="append", default=[], type=Path, metavar="FILE", help=text
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")


def add_workers(parser: Any) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: one a core)")


def progress(
    items: Iterable[T], total: int | None = None, done: int = 0, *, unit: str
) -> Iterable[T]:
    """With a bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, None, total, False, unit=f" {unit}", initial=done)
    return bar
