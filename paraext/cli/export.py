"""`export`: from a run to standard output."""

import argparse
import logging
import sys
from pathlib import Path

from paraext.base.errors import InputError
from paraext.cli.options import Commands, add_command, progress
from paraext.exports.pharaoh import word_lines, write_tokens
from paraext.exports.ppdb import ppdb_line
from paraext.exports.sheets import distinct_phrases, write_pairs
from paraext.exports.tmx import write_tmx
from paraext.files.reading import place
from paraext.files.tables import write_table
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
FORMATS = "tsv", "csv", "tmx", "pharaoh", "ppdb", "phrases"


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("folder", type=Path, metavar="RUN", help="a finished run")
    parser.add_argument(
        "--format",
        required=True,
        type=str.lower,
        choices=FORMATS,
        help="ppdb and phrases hold fragments",
    )
    parser.add_argument(
        "--fragments", action="store_true", help="for tsv, csv and tmx: fragments, not links"
    )
    parser.add_argument(
        "--languages",
        nargs=2,
        default=["en", "en"],
        metavar=("A", "B"),
        help="for tmx: the two sides' language codes (default: en en)",
    )
    parser.add_argument(
        "--tokens",
        type=Path,
        metavar="FOLDER",
        help="where pharaoh's token files go (default: RUN)",
    )


def export(arguments: argparse.Namespace) -> None:
    """Print a run's links or fragments in the format of another tool."""
    run, name = Run(arguments.folder), arguments.format
    kind = "fragments" if arguments.fragments or name in ("ppdb", "phrases") else "links"
    records = run.records(kind)
    if name in ("tsv", "csv"):
        write_pairs(sys.stdout, kind, records, "\t" if name == "tsv" else ",")
    elif name == "tmx":
        write_tmx(sys.stdout, kind, records, arguments.languages)
    elif name == "phrases":
        header = "phrase", "paraphrase", "label", "count", "score"
        write_table(sys.stdout, header, distinct_phrases(records), separator="\t")
    elif name == "ppdb":
        for a, b, label, count, score in distinct_phrases(records):
            for sides in (a, b), (b, a):
                sys.stdout.write(ppdb_line(label, *sides, {"count": count, "score": score}))
    elif arguments.fragments:
        raise InputError("pharaoh links the words of whole sentences; leave out --fragments")
    else:
        _pharaoh(run, arguments.tokens or run.folder)


def _pharaoh(run: Run, folder: Path) -> None:
    lines, paths = word_lines(run), write_tokens(run, folder)
    for line in progress(lines, run.manifest["counts"]["links"], unit="links"):
        print(line)
    log.info("the tokens are in %s and %s", *map(place, paths))
