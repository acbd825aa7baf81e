"""`pivot build`, `lookup`, `rewrite` and `export`."""

import argparse
import json
import logging
import sys
from dataclasses import asdict, astuple
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from paraext.cli.options import (
    Commands,
    add_command,
    add_options,
    add_workers,
    options_of,
    progress,
)
from paraext.engine.workers import processes
from paraext.exports.ppdb import ppdb_line
from paraext.files.reading import STDIN, read_lines
from paraext.files.tables import write_table
from paraext.pivot.bitexts import Bitext
from paraext.pivot.building import Builder
from paraext.pivot.options import BuildOptions, QueryOptions
from paraext.pivot.relations import with_relations
from paraext.pivot.table import Table

log = logging.getLogger("paraext")


class Attach(argparse.Action):
    """A file that belongs to the --bitext before it."""

    def __call__(self, parser: Any, found: Any, value: Any, flag: str | None = None) -> None:
        if not found.bitext:
            parser.error(f"{flag} must follow the --bitext that it belongs to")
        *earlier, last = found.bitext
        if getattr(Bitext(*last), self.dest):
            parser.error(f"a --bitext takes one {flag}; put each after its own --bitext")
        found.bitext = [*earlier, Bitext(*last)._replace(**{self.dest: value})]


def register(commands: Commands) -> None:
    about = "Paraphrases from bilingual text."
    pivot = commands.add_parser("pivot", help=about, description=about)
    commands = pivot.add_subparsers(required=True, metavar="COMMAND")

    parser = add_command(commands, "build", build)
    many: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument(
        "--bitext",
        nargs=2,
        metavar=("EN", "FOREIGN"),
        help="line-parallel files, plain or .gz; repeatable",
        **many,
    )
    for flag, text in (
        ("--links", "Pharaoh links, between words as spaces split them"),
        ("--trees", "Penn trees"),
    ):
        parser.add_argument(flag, action=Attach, metavar="FILE", help=f"the last bitext's {text}")
    parser.add_argument("--run", dest="runs", metavar="RUN", help="count a run's fragments", **many)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="TABLE")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing table")
    add_workers(parser)
    add_options(parser, BuildOptions, "build", "files")

    for run in lookup, rewrite, export:
        parser = add_command(commands, run.__name__, run)
        parser.add_argument("table", type=Path, metavar="TABLE")
        if run is export:
            parser.add_argument("--format", type=str.lower, choices=["ppdb", "tsv"], default="ppdb")
            parser.add_argument(
                "--relations", action="store_true", help="judge each pair, which takes far longer"
            )
            continue
        parser.add_argument(
            "--top", type=int, default=10, metavar="K", help="how many (default: 10)"
        )
        add_options(parser, QueryOptions, "lookup", run.__name__)
        if run is lookup:
            parser.add_argument(
                "phrases", nargs="*", metavar="PHRASE", help="(default: stdin's lines)"
            )
            parser.add_argument("--label", help="only under this label, such as NP or VP/NP")
        else:
            parser.add_argument("sentence", metavar="SENTENCE")
            parser.add_argument("phrase", metavar="PHRASE")


def build(arguments: argparse.Namespace) -> None:
    """Build a paraphrase table from parallel corpora, or from the fragments of runs."""
    options = BuildOptions(**options_of(arguments, BuildOptions))
    bitexts = [Bitext(*own) for own in arguments.bitext]
    size = sum(Path(own.english).stat().st_size for own in bitexts if Path(own.english).is_file())
    with processes(arguments.workers, size // 100_000) as workers:
        builder = Builder(options, workers, partial(progress, unit="batches"))
        about = builder.build(arguments.output, bitexts, arguments.runs, arguments.overwrite)
    for corpus in about["corpora"]:
        if lines := corpus.get("lines"):
            used = "{used:,} lines used; {empty:,} empty and {overlong:,} overlong ones skipped"
            print(f"{corpus['english']} and {corpus['foreign']}: {used.format(**lines)}")
    found = "{paraphrases:,} paraphrases of {phrases:,} phrases".format(**about["counts"])
    print(f"{found} in {arguments.output}")


def lookup(arguments: argparse.Namespace) -> None:
    """Print the paraphrases of phrases, the best first."""
    table = Table(arguments.table, **options_of(arguments, QueryOptions))
    for phrase in filter(None, map(str.strip, arguments.phrases or read_lines(STDIN))):
        _print(phrase, table.lookup(phrase, label=arguments.label, top=arguments.top), "")


def rewrite(arguments: argparse.Namespace) -> None:
    """Print a sentence with paraphrases in a phrase's place, the best first."""
    table = Table(arguments.table, **options_of(arguments, QueryOptions))
    found = table.rewrite(arguments.sentence, arguments.phrase, top=arguments.top)
    _print(arguments.phrase, found, " fit this sentence well enough; see --min-score")


def _print(phrase: str, found: list[Any], which: str) -> None:
    if not found:
        log.info("no paraphrases of %r%s", phrase, which)
    sys.stdout.writelines(json.dumps(asdict(own), ensure_ascii=False) + "\n" for own in found)
    sys.stdout.flush()


def export(arguments: argparse.Namespace) -> None:
    """Print a whole table, with its plain probabilities."""
    table = Table(arguments.table)
    entries = with_relations(table) if arguments.relations else zip(table, repeat(None))
    if arguments.format == "tsv":
        header = ["phrase", "paraphrase", "label", "score", *["relation"] * arguments.relations]
        rows = ((*astuple(own), relation)[: len(header)] for own, relation in entries)
        write_table(sys.stdout, header, rows, separator="\t")
    else:
        for own, relation in entries:
            features = {"p": own.score}
            sys.stdout.write(ppdb_line(own.label, own.phrase, own.paraphrase, features, relation))
