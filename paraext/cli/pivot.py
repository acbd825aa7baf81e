"""`pivot build`, `lookup`, `rewrite`, `rules` and `export`."""

import argparse
import json
import logging
import sys
from dataclasses import asdict
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

from paraext.base.errors import InputError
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
from paraext.files.reading import STDIN, locate_errors, place, read_lines
from paraext.files.tables import write_table
from paraext.model.sentences import Sentence
from paraext.pivot.building.bitexts import Bitext
from paraext.pivot.building.builder import Builder
from paraext.pivot.lookup.meaning_check import with_relations
from paraext.pivot.options import BuildOptions, QueryOptions
from paraext.pivot.records import Paraphrase
from paraext.pivot.table import Table
from paraext.words.training import LONGEST

log = logging.getLogger("paraext")


class AttachToBitext(argparse.Action):
    """An option whose file belongs to the --bitext before it."""

    def __call__(self, parser: Any, arguments: Any, value: Any, flag: str | None = None) -> None:
        if not arguments.bitext:
            parser.error(f"{flag} must follow the --bitext that it belongs to")
        *earlier, last = arguments.bitext
        if getattr(Bitext(*last), self.dest):
            parser.error(f"a --bitext takes one {flag}; put each after its own --bitext")
        arguments.bitext = [*earlier, Bitext(*last)._replace(**{self.dest: value})]


def register(commands: Commands) -> None:
    """Add `pivot` and its commands."""
    about = "Paraphrase tables, from bilingual text or from runs."
    pivot = commands.add_parser("pivot", help=about, description=about)
    commands = pivot.add_subparsers(required=True, metavar="COMMAND")
    _add_build_arguments(add_command(commands, "build", build))

    parser = add_command(commands, "lookup", lookup)
    _add_query_arguments(parser, "lookup")
    parser.add_argument("phrases", nargs="*", metavar="PHRASE", help="(default: stdin's lines)")
    parser.add_argument("--label", help="only under this label, such as NP or VP/NP")

    parser = add_command(commands, "rewrite", rewrite)
    _add_query_arguments(parser, "rewrite")
    for name, default in ("sentence", "each line of stdin"), ("phrase", "any of its words"):
        action = parser.add_argument(
            name, metavar=f"[{name.upper()}]", help=f"(default: {default})"
        )
        action.required = False  # With nargs="?", argparse would refuse it after an option.

    parser = add_command(commands, "rules", rules)
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--top", type=int, metavar="K", help="how many (default: all)")

    parser = add_command(commands, "export", export)
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--format", type=str.lower, choices=["ppdb", "tsv"], default="ppdb")
    parser.add_argument(
        "--relations", action="store_true", help="judge each pair, which takes far longer"
    )


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument(
        "--bitext",
        nargs=2,
        metavar=("EN", "FOREIGN"),
        help="line-parallel files, plain or .gz; repeatable",
        **repeatable,
    )
    for flag, text in (
        ("--links", "Pharaoh links, between words as spaces split them"),
        ("--trees", "Penn trees"),
    ):
        parser.add_argument(
            flag, action=AttachToBitext, metavar="FILE", help=f"the last bitext's {text}"
        )
    parser.add_argument(
        "--run", dest="runs", metavar="RUN", help="count a run's fragments", **repeatable
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="TABLE")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing table")
    add_workers(parser)
    add_options(parser, BuildOptions, "build", "files")


def _add_query_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--top", type=int, default=10, metavar="K", help="how many (default: 10)")
    parser.add_argument("--encoding", default="utf-8", help="stdin's (default: utf-8)")
    add_options(parser, QueryOptions, "lookup", command)


def build(arguments: argparse.Namespace) -> None:
    """Build a paraphrase table from parallel corpora, or from the fragments of runs."""
    options = BuildOptions(**options_of(arguments, BuildOptions))
    bitexts = [Bitext(*paths) for paths in arguments.bitext]
    english = [Path(bitext.english) for bitext in bitexts]
    size = sum(path.stat().st_size for path in english if path.is_file())
    with processes(arguments.workers, size // 100_000) as workers:
        builder = Builder(options, workers, partial(progress, unit="batches"))
        about = builder.build(arguments.output, bitexts, arguments.runs, arguments.overwrite)
    for corpus in about["corpora"]:
        if lines := corpus.get("lines"):
            used = "{used:,} lines used; {empty:,} empty and {overlong:,} overlong ones skipped"
            print(f"{corpus['english']} and {corpus['foreign']}: {used.format(**lines)}")
    summary = "{paraphrases:,} paraphrases of {phrases:,} phrases".format(**about["counts"])
    if options.slots:
        summary += f", and {about['counts']['rules']:,} rules with slots,"
    print(f"{summary} in {arguments.output}")


def lookup(arguments: argparse.Namespace) -> None:
    """Print the paraphrases of phrases, the best first."""
    table = Table(arguments.table, **options_of(arguments, QueryOptions))
    phrases = arguments.phrases or read_lines(STDIN, arguments.encoding)
    for phrase in filter(None, map(str.strip, phrases)):
        paraphrases = table.lookup(phrase, label=arguments.label, top=arguments.top)
        _print(paraphrases, f"no paraphrases of {phrase!r}")


def rewrite(arguments: argparse.Namespace) -> None:
    """Print rewrites of a sentence, or of one of its phrases, the best first."""
    table = Table(arguments.table, **options_of(arguments, QueryOptions))
    sentence, phrase = arguments.sentence, arguments.phrase
    if sentence is not None and (sentence, phrase) != ("-", None):
        what = "rewrites" if phrase is None else f"paraphrases of {phrase!r}"
        rewrites = table.rewrite(sentence, phrase, top=arguments.top)
        _print(rewrites, f"no {what} fit this sentence well enough; see --min-score")
        return
    for number, line in enumerate(map(str.strip, read_lines(STDIN, arguments.encoding)), 1):
        where = place(STDIN, number)
        if len(Sentence(line).words) > LONGEST:
            log.warning("%s: skipped, as it has more than %d words", where, LONGEST)
        elif line:
            with locate_errors(where):
                rewrites = table.rewrite(line, top=arguments.top)
            _print(rewrites, f"{where}: no rewrite fits well enough", line=number, original=line)


def rules(arguments: argparse.Namespace) -> None:
    """Print a table's rules with slots, the best supported first."""
    table = Table(arguments.table)
    if "rules" not in table.about["counts"]:
        raise InputError(f"{arguments.table} has no rules; `pivot build --slots` learns them")
    if arguments.top is not None and arguments.top < 1:
        raise InputError(f"top must be at least 1, not {arguments.top}")
    _print(table.rules()[: arguments.top], "the corpora gave no rule")


def _print(results: list[Any], if_none: str, **more: object) -> None:
    """Print each result as a JSON record with `more` fields, or note that there is none."""
    if not results:
        log.info("%s", if_none)
    for result in results:
        record = {key: value for key, value in asdict(result).items() if value is not None}
        print(json.dumps(record | more, ensure_ascii=False))
    sys.stdout.flush()


def export(arguments: argparse.Namespace) -> None:
    """Print a whole table, with its plain probabilities, and then its rules."""
    table = Table(arguments.table)
    rule_entries = (
        Paraphrase(rule.phrase, rule.paraphrase, rule.label, rule.score) for rule in table.rules()
    )
    entries = chain(with_relations(table) if arguments.relations else table, rule_entries)
    if arguments.format == "tsv":
        header = ["phrase", "paraphrase", "label", "score"]
        if arguments.relations:
            header.append("relation")
        write_table(sys.stdout, header, map(attrgetter(*header), entries), separator="\t")
    else:
        for entry in entries:
            features = {"p": entry.score}
            line = ppdb_line(entry.label, entry.phrase, entry.paraphrase, features, entry.relation)
            sys.stdout.write(line)
