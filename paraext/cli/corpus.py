"""`extract`, `align` and `resolve`: the commands that read a corpus."""

import argparse
import logging
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from paraext.base.threads import allow_threads
from paraext.cli.options import (
    Commands,
    add_command,
    add_corrections,
    add_inputs,
    add_options,
    add_workers,
    options_of,
    progress,
    settings_of,
)
from paraext.cli.summary import print_summary
from paraext.coref.replacements import replace_pronouns
from paraext.coref.wording import resolved_span_text
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import read_corrections
from paraext.engine.planning import make_plan, make_syntax
from paraext.engine.settings import STAGES, Settings
from paraext.engine.syntax_steps import parse_sentences
from paraext.engine.workers import cluster, processes, usable_cores
from paraext.files.reading import Record
from paraext.inputs import Corpus, read_corpus
from paraext.inputs.packing import Batch, PackedEntry, Packer
from paraext.inputs.sources import Reader
from paraext.model.documents import sentences_of
from paraext.model.sentences import Sentence
from paraext.runs.folder import check_free, finished
from paraext.runs.manifest import stored_corrections
from paraext.runs.records import json_lines, replacement_record
from paraext.runs.reuse import unchanged
from paraext.runs.writer import Writer, outline
from paraext.text.language import is_foreign

log = logging.getLogger("paraext")


def register(commands: Commands) -> None:
    for name, run in ("extract", extract), ("align", align), ("resolve", resolve):
        parser = add_command(commands, name, run)
        add_inputs(parser)
        if run is not resolve:
            parser.add_argument(
                "-o", "--output", required=True, type=Path, metavar="RUN", help="a folder"
            )
            again = parser.add_mutually_exclusive_group()
            again.add_argument("--overwrite", action="store_true", help="replace an existing run")
            again.add_argument(
                "--update", action="store_true", help="redo only the groups that have changed"
            )
            add_corrections(parser, "accepted pairs stand, and rejected ones are barred")
            where = parser.add_mutually_exclusive_group()
            add_workers(where)
            where.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
        else:
            parser.add_argument(
                "--text", action="store_true", help="print the rewritten documents, not records"
            )
        add_options(parser, Reader, "input")
        add_options(parser, Settings, *STAGES[name])


def extract(arguments: argparse.Namespace) -> int:
    """Align the sentences of a corpus, and cut paraphrase fragments from the links."""
    return _run(arguments, "extract")


def align(arguments: argparse.Namespace) -> int:
    """Align the sentences of a corpus."""
    return _run(arguments, "align")


def _run(arguments: argparse.Namespace, command: str) -> int:
    folder, overwrite = arguments.output, arguments.overwrite
    earlier = finished(folder) if arguments.update and folder.is_dir() else None
    settings = _settings_for_update(arguments, earlier) if earlier else settings_of(arguments)
    inputs = [*arguments.inputs, *settings.word_files, *arguments.corrections]
    job = outline(command, settings.record(*settings.stages(command)))
    check_free(folder, job, inputs, overwrite=overwrite or arguments.update)
    stored = stored_corrections(folder, earlier) if earlier else []
    corrections = Corrections([*stored, *read_corrections(arguments.corrections)])
    corpus = _read(arguments, translations=settings.translations)
    for packed in corpus.after(0) if corrections.waiting else ():
        if packed.name in corrections.waiting:
            corrections.locate(packed.name, packed.unpack().documents)
    corrections.finished()
    plan = make_plan(settings, command, parsed=corpus.parsed)
    address = arguments.scheduler
    if plan.table and not address:
        with allow_threads(arguments.workers or usable_cores()):
            _ = plan.table.loaded  # If it has to be made, that is done here, once.
    tasks = len(corpus)
    reads_all = plan.learns_from("corpus") or (plan.words and plan.words.needs_training)
    if arguments.update and not reads_all:
        tasks -= len(unchanged(earlier, corpus.digests(corrections.verdicts)))
    local = partial(processes, arguments.workers, tasks, fork=True)
    with cluster(address) if address else local() as workers:
        bar = partial(progress, unit="groups")
        writer = Writer(
            folder, plan, corpus, inputs, workers, bar, overwrite, arguments.update, corrections
        )
        manifest = writer.write()
    print_summary(folder, manifest)
    return 1 if manifest["failed"] else 0


def _read(arguments: argparse.Namespace, *, translations: bool) -> Corpus:
    """Read and check all input. Workers start only if there is much text to decode or split."""

    def spread(function: Packer, batches: Iterable[Batch]) -> Iterator[list[PackedEntry]]:
        with processes(arguments.workers, sys.maxsize, fork=True) as workers:
            yield from workers.map(function, batches)

    reader = Reader(**options_of(arguments, Reader))
    return Corpus(reader.drafts(*arguments.inputs, translations=translations), spread)


def _settings_for_update(arguments: argparse.Namespace, earlier: Record) -> Settings:
    """Read the settings. A run made without a model stays so, though one is installed by now."""
    given = options_of(arguments, Settings)
    is_open = Settings(**given).translations and not (
        given.get("similarity") or given.get("encoder")
    )
    if is_open and earlier["settings"].get("similarity") == "lexical":
        given["similarity"] = "lexical"
    return Settings(**given)


def resolve(arguments: argparse.Namespace) -> None:
    """Show which English pronouns are replaced, and by what."""
    corpus = read_corpus(*arguments.inputs, **options_of(arguments, Reader))
    syntax = make_syntax(settings_of(arguments), parsed=corpus.parsed)
    warned = False
    if not (syntax.resolver or arguments.text):
        return
    for group in progress(corpus, unit="groups"):
        for document in group.documents:
            if not warned and is_foreign(document.sentences):
                warned = True
                log.warning(
                    "%r does not look like English, which the resolver needs", document.name
                )
            sentences = sentences_of(document)
            sentences = parse_sentences(syntax, sentences) if syntax.resolver else sentences
            replacements = syntax.resolver.loaded(sentences) if syntax.resolver else []
            if arguments.text:
                _print_text(
                    f"{group.name} / {document.name}", replace_pronouns(sentences, replacements)
                )
                continue
            records = (
                replacement_record(group.name, document.name, sentences, replacement)
                for replacement in replacements
            )
            sys.stdout.write(json_lines(records).decode())


def _print_text(title: str, sentences: list[Sentence]) -> None:
    """Print a document with its pronouns replaced, a sentence on each line."""
    print(f"# {title}")
    for sentence in sentences:
        print(
            *(
                resolved_span_text(sentence, 0, len(sentence.words))
                if sentence.replaced
                else sentence.text
            ).split()
        )
    print()
