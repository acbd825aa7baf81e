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
from paraext.files.writing import check_inputs_not_overwritten
from paraext.inputs.sources import Reader, WholeReader
from paraext.model.display import printable_text
from paraext.revisions.changes import Change, Kind, diff, diff_words
from paraext.runs.records import json_lines

# The formats of deleted and of inserted text.
PLAIN = "[-{}-]", "{{+{}+}}"
COLOURED = "\x1b[31m[-{}-]\x1b[m", "\x1b[32m{{+{}+}}\x1b[m"


def register(commands: Commands) -> None:
    """Add the command `diff`."""
    parser = add_command(commands, "diff", compare)
    for name in "old", "new":
        parser.add_argument(name, type=Path, metavar=name.upper(), help="a file of one document")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print a record for every sentence")
    output.add_argument("--all", action="store_true", help="print the kept sentences too")
    output.add_argument("--report", type=Path, metavar="FILE", help="write a page instead")
    add_options(parser, Reader, "input")


def compare(arguments: argparse.Namespace) -> None:
    """Show which sentences were edited, split, merged, moved, deleted or inserted."""
    paths = arguments.old, arguments.new
    options = options_of(arguments, Reader)
    if paths == (STDIN, STDIN):
        raise InputError("only one of the versions can come from standard input")
    old, new = (WholeReader(**options).only_document(path) for path in paths)
    changes = diff(old, new)
    if arguments.json:
        sys.stdout.write(json_lines(changes).decode())
    elif arguments.report:
        from paraext.report.page import write_changes

        check_inputs_not_overwritten(paths, [arguments.report])
        print(write_changes(arguments.report, list(map(place, paths)), changes))
    else:
        markup = COLOURED if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else PLAIN
        for change in changes:
            if arguments.all or change.kind != "kept":
                places = f"{_format_indices(change.old)} → {_format_indices(change.new)}"
                print(f"{change.kind:8} {places}: {_format_change(change, *markup)}")
        counts = Counter(change.kind for change in changes)
        summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(Kind) if counts[kind])
        print(summary if counts.keys() - {"kept"} else "no change")


def _format_indices(indices: list[int]) -> str:
    """Format consecutive indices as "3", "3-5" or "none"."""
    return "-".join(map(str, dict.fromkeys(indices[:1] + indices[-1:]))) or "none"


def _format_change(change: Change, deleted_format: str, inserted_format: str) -> str:
    """Write a change as one text, with what was deleted and what was inserted in their formats."""
    parts = []
    for piece in diff_words(change):
        old, new = map(printable_text, piece)
        if old == new:
            parts.append(new)
            continue
        if old.startswith(" ") or new.startswith(" "):
            parts.append(" ")
        if old:
            parts.append(deleted_format.format(old.strip()))
        if new:
            parts.append(inserted_format.format(new.strip()))
    return "".join(parts)
