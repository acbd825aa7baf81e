"""`extract`, `align` and `resolve`: the commands that read a corpus."""

import argparse
import logging
import sys
from functools import partial
from pathlib import Path

from paraext.cli.options import (
    Commands,
    add_command,
    add_options,
    add_workers,
    options_of,
    progress,
    settings_of,
)
from paraext.cli.summary import print_summary
from paraext.corpus import read_corpus
from paraext.corpus.sources import Reader
from paraext.documents import sentences_of
from paraext.english import ONLY_ENGLISH, is_foreign
from paraext.jobs import Job
from paraext.runs.folder import check_free
from paraext.runs.records import replacement_line
from paraext.runs.writer import write_run
from paraext.settings import STAGES, Settings
from paraext.stages import Stages
from paraext.workers import cluster, own_process, processes

log = logging.getLogger("paraext")


def register(commands: Commands) -> None:
    for name, run in ("extract", extract), ("align", align), ("resolve", resolve):
        parser = add_command(commands, name, run)
        parser.add_argument(
            "inputs",
            nargs="+",
            type=Path,
            metavar="INPUT",
            help="a folder, a .txt, .md, .csv, .tsv, .jsonl or .conllu file, or -",
        )
        if run is not resolve:
            parser.add_argument(
                "-o", "--output", required=True, type=Path, metavar="RUN", help="a folder"
            )
            parser.add_argument("--overwrite", action="store_true", help="replace an existing run")
            where = parser.add_mutually_exclusive_group()
            add_workers(where)
            where.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
        add_options(parser, Reader, "input")
        add_options(parser, Settings, *STAGES[name])


def extract(arguments: argparse.Namespace) -> int:
    """Align the sentences of a corpus, and cut paraphrase fragments from the links."""
    return _run(arguments, fragments=True)


def align(arguments: argparse.Namespace) -> int:
    """Align the sentences of a corpus."""
    return _run(arguments, fragments=False)


def _run(arguments: argparse.Namespace, *, fragments: bool) -> int:
    settings, folder, overwrite = settings_of(arguments), arguments.output, arguments.overwrite
    check_free(folder, arguments.inputs, overwrite=overwrite)
    corpus = read_corpus(*arguments.inputs, **options_of(arguments, Reader))
    address = arguments.scheduler
    own_process()
    with cluster(address) if address else processes(arguments.workers, len(corpus)) as workers:
        job = Job(Stages(settings, parsed=corpus.parsed), workers, fragments=fragments)
        manifest = write_run(
            folder, job, corpus, partial(progress, unit="groups"), overwrite=overwrite
        )
    print_summary(folder, manifest)
    return 1 if manifest["failed"] else 0


def resolve(arguments: argparse.Namespace) -> None:
    """Show which English pronouns are replaced, and by what."""
    corpus = read_corpus(*arguments.inputs, **options_of(arguments, Reader))
    stages = Stages(settings_of(arguments), parsed=corpus.parsed)
    warned = False
    for group in progress(corpus, unit="groups"):
        for document in group.documents if stages.settings.coref != "none" else ():
            if not warned and (warned := is_foreign(document.sentences)):
                log.warning(
                    "%r %s", document.name, ONLY_ENGLISH.format("the parser and the resolver")
                )
            sentences = sentences_of(document)
            for replacement in stages.resolve(sentences):
                sys.stdout.write(
                    replacement_line(group.name, document.name, sentences, replacement)
                )
