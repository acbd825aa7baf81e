"""`extract`, `align` and `resolve`: the commands that read a corpus."""

import argparse
import sys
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
from paraext.documents import sentences_of
from paraext.jobs import Job
from paraext.runs.records import WORD_MODEL, replacement_line, serialise
from paraext.runs.writer import check_free, write_run
from paraext.settings import STAGES
from paraext.stages import Stages


def register(commands: Commands) -> None:
    for name, run in ("extract", extract), ("align", align), ("resolve", resolve):
        parser = add_command(commands, name, run)
        parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a corpus file or folder")
        if run is not resolve:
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
    settings = settings_of(arguments)
    check_free(arguments.output, overwrite=arguments.overwrite)
    corpus = read_corpus(*arguments.inputs, encoding=arguments.encoding)
    job = Job(Stages(settings, parsed=corpus.parsed), fragments=fragments)
    header = job.header()
    outputs = map(serialise, job.results(progress(corpus, "groups")))
    manifest = write_run(arguments.output, header, outputs)
    if job.trained:
        job.trained.save(arguments.output / WORD_MODEL)
    print_summary(arguments.output, manifest)


def resolve(arguments: argparse.Namespace) -> None:
    """Show which pronouns are replaced, and by what."""
    corpus = read_corpus(*arguments.inputs, encoding=arguments.encoding)
    stages = Stages(settings_of(arguments), parsed=corpus.parsed)
    for group in progress(corpus, "groups"):
        for document in group.documents if stages.settings.coref != "none" else ():
            sentences = sentences_of(document)
            for replacement in stages.resolve(sentences):
                sys.stdout.write(
                    replacement_line(group.name, document.name, sentences, replacement)
                )
