"""`split`: the sentences that the other commands would see."""

import argparse
import logging
import sys
from collections.abc import Iterable

from paraext.base.errors import printable
from paraext.cli.options import Commands, add_command, add_inputs, add_options, options_of
from paraext.inputs import read_corpus
from paraext.inputs.records import corpus_record
from paraext.inputs.sources import Reader
from paraext.runs.records import json_lines

log = logging.getLogger("paraext")


def register(commands: Commands) -> None:
    """Add the command `split`."""
    parser = add_command(commands, "split", split)
    add_inputs(parser)
    parser.add_argument(
        "--text", action="store_true", help="print a sentence on each line, not records"
    )
    add_options(parser, Reader, "input")


def split(arguments: argparse.Namespace) -> None:
    """Print the sentences of each document, to be checked, edited and read again."""
    for group in read_corpus(*arguments.inputs, **options_of(arguments, Reader)):
        for document in group.documents:
            if not document.sentences:
                log.warning("%s/%s: the document is empty", group.name, document.name)
            if arguments.text:
                lines: Iterable[str] = (
                    " ".join(sentence.split()) for sentence in document.sentences
                )
                lines = map(printable, lines) if sys.stdout.isatty() else lines
                print(*lines, sep="\n", end="\n\n")
            else:
                sys.stdout.write(json_lines([corpus_record(group.name, document)]).decode())
