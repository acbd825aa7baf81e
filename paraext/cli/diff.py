"""`diff`: what changed between two versions of a text."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

from paraext.base.errors import InputError
from paraext.cli.options import Commands, add_command, add_options, options_of
from paraext.files.reading import STDIN, place
from paraext.files.writing import check_spares
from paraext.inputs.sources import Reader
from paraext.model.display import printable_text
from paraext.revisions.changes import Change, Kind, diff, pieces
from paraext.runs.records import json_lines

PLAIN, COLOURED = ("[-{}-]", "{{+{}+}}"), ("\x1b[31m[-{}-]\x1b[m", "\x1b[32m{{+{}+}}\x1b[m")


def register(commands: Commands) -> None:
    parser = add_command(commands, "diff", compare)
    for name in "old", "new":
        parser.add_argument(name, type=Path, metavar=name.upper(), help="a file of one document")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--json", action="store_true", help="print a record for every sentence")
    how.add_argument("--all", action="store_true", help="print the kept sentences too")
    how.add_argument("--report", type=Path, metavar="FILE", help="write a page instead")
    add_options(parser, Reader, "input")


def compare(arguments: argparse.Namespace) -> None:
    """Show which sentences were edited, split, merged, moved, deleted or inserted."""
    paths, options = (arguments.old, arguments.new), options_of(arguments, Reader)
    if paths == (STDIN, STDIN):
        raise InputError("only one of the versions can come from standard input")
    old, new = (Reader(**options).only_document(path) for path in paths)
    changes = diff(old, new)
    if arguments.json:
        sys.stdout.write(json_lines(changes).decode())
    elif arguments.report:
        from paraext.report.page import write_changes

        check_spares(paths, [arguments.report])
        print(write_changes(arguments.report, list(map(place, paths)), changes))
    else:
        marks = COLOURED if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else PLAIN
        for own in changes:
            if arguments.all or own.kind != "kept":
                places = f"{_numbers(own.old)} → {_numbers(own.new)}"
                print(f"{own.kind:8} {places}: {_marked(own, *marks)}")
        counts = Counter(own.kind for own in changes)
        summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(Kind) if counts[kind])
        print(summary if counts.keys() - {"kept"} else "no change")


def _numbers(indices: list[int]) -> str:
    return "-".join(map(str, dict.fromkeys(indices[:1] + indices[-1:]))) or "none"


def _marked(change: Change, lost: str, added: str) -> str:
    parts = []
    for old, new in (map(printable_text, own) for own in pieces(change)):
        if old == new:
            parts.append(new)
        else:
            marked = (form.format(own.strip()) for form, own in ((lost, old), (added, new)) if own)
            parts += [" " * (" " in (old[:1], new[:1])), *marked]
    return "".join(parts)
