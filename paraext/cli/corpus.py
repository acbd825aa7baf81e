"""`extract` and `align`: from a corpus to a run folder."""

import argparse
from pathlib import Path

from paraext.cli.options import (
    Commands,
    add_command,
    add_encoding,
    add_settings,
    progress,
    settings_of,
)
from paraext.cli.summary import print_summary
from paraext.corpus import read_corpus
from paraext.pipeline import process
from paraext.runs.records import serialise
from paraext.runs.writer import check_free, write_run
from paraext.stages import Stages

STAGES = {
    "extract": ("sentences", "encoder", "words", "fragments"),
    "align": ("sentences", "encoder"),
}


def register(commands: Commands) -> None:
    for name, run in ("extract", extract), ("align", align):
        parser = add_command(commands, name, run)
        parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a corpus file or folder")
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="RUN")
        parser.add_argument("--overwrite", action="store_true", help="replace an existing run")
        add_encoding(parser)
        add_settings(parser, *STAGES[name])


def extract(arguments: argparse.Namespace) -> None:
    """Align the sentences of a corpus, and cut paraphrase fragments from the links."""
    _run(arguments, fragments=True)


def align(arguments: argparse.Namespace) -> None:
    """Align the sentences of a corpus."""
    _run(arguments, fragments=False)


def _run(arguments: argparse.Namespace, *, fragments: bool) -> None:
    stages = Stages(settings_of(arguments))
    check_free(arguments.output, overwrite=arguments.overwrite)
    corpus = read_corpus(*arguments.inputs, encoding=arguments.encoding)
    header = {
        "command": arguments.command,
        "models": stages.load(fragments=fragments),
        "settings": stages.settings.record(*STAGES[arguments.command]),
    }
    if fragments:
        header["settings"]["fragments"] = stages.rule
        header["notes"] = stages.notes
    groups = progress(corpus, "groups")
    outputs = (serialise(process(stages, group, fragments=fragments)) for group in groups)
    print_summary(arguments.output, write_run(arguments.output, header, outputs))
