"""`group`: from one pile of documents to a corpus."""

import argparse
import sys

from paraext.cli.options import (
    Commands,
    add_command,
    add_inputs,
    add_options,
    add_workers,
    options_of,
    progress,
)
from paraext.engine.workers import processes
from paraext.grouping.pile import Pile
from paraext.grouping.sorting import TASK_SIZE, group_pile
from paraext.inputs.records import corpus_record
from paraext.inputs.sources import Reader
from paraext.runs.records import json_lines


def register(commands: Commands) -> None:
    """Add the command `group`."""
    parser = add_command(commands, "group", group)
    add_inputs(parser)
    add_workers(parser)
    add_options(parser, Reader, "input")


def group(arguments: argparse.Namespace) -> None:
    """Find the documents that tell the same events, and print them as a corpus with groups."""
    reader = Reader(**options_of(arguments, Reader))
    pile = Pile(progress(reader.read(*arguments.inputs), unit="documents"))
    with processes(arguments.workers, len(pile) // TASK_SIZE, fork=True) as workers:
        groups, copies = group_pile(pile, workers, progress)
    for members in groups:
        for index in members:
            record = corpus_record(pile.names[members[0]], pile.document(index))
            if index in copies:
                record["copy_of"] = pile.names[copies[index]]
            sys.stdout.write(json_lines([record]).decode())
    sys.stdout.flush()
    print(_summary(list(map(len, groups)), len(copies)), file=sys.stderr)


def _summary(sizes: list[int], copies: int) -> str:
    """Describe the grouping in one line, from the groups' sizes and the number of near-copies."""

    def format_count(number: int, singular: str, plural: str) -> str:
        return f"{number:,} {singular if number == 1 else plural}"

    total = sum(sizes)
    alone = sizes.count(1)
    if total == 1:
        return "1 document, which is alone; a file of text is one document, and a table has many"
    if alone == total:
        return f"{total:,} documents, each alone: no two seem to tell one story in one language"
    grouped = f"{total - alone:,} in {format_count(len(sizes) - alone, 'group', 'groups')}"
    summary = f"{total:,} documents: {grouped} of up to {max(sizes):,}, and {alone:,} alone"
    if copies:
        summary += f"; {format_count(copies, 'near-copy', 'near-copies')}, marked with copy_of"
    return summary
