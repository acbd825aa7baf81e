"""`export`: from a run to standard output."""

import argparse
import logging
import sys
from pathlib import Path

from paraext.base.errors import InputError
from paraext.cli.options import Commands, add_command, progress
from paraext.exports.pharaoh import word_lines, write_tokens
from paraext.exports.ppdb import ppdb_line
from paraext.exports.selection import Selection
from paraext.exports.sheets import distinct_phrases, write_pairs
from paraext.exports.tmx import write_tmx
from paraext.files.reading import place
from paraext.files.tables import write_table
from paraext.model.results import RELATIONS, turned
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
        "--all-columns", action="store_true", help="for sheets: also meaning, relation and wording"
    )
    parser.add_argument("--min-score", type=float, metavar="P", help="leave out lower scores")
    parser.add_argument(
        "--min-meaning", type=float, metavar="P", help="leave out links with a lower meaning"
    )
    parser.add_argument(
        "--min-wording", type=float, metavar="P", help="leave out near-copies; try 0.3"
    )
    parser.add_argument(
        "--relation",
        action="append",
        type=str.lower,
        choices=RELATIONS,
        help="keep only this relation; may be repeated",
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
    least = {key: getattr(arguments, f"min_{key}") for key in ("score", "meaning", "wording")}
    selection = Selection({k: v for k, v in least.items() if v is not None}, arguments.relation)
    records, verdicts = selection.of(run, kind), arguments.all_columns
    if name in ("tsv", "csv"):
        write_pairs(sys.stdout, kind, records, "\t" if name == "tsv" else ",", verdicts=verdicts)
    elif name == "tmx":
        write_tmx(sys.stdout, kind, records, arguments.languages)
    elif name == "phrases":
        header = ["phrase", "paraphrase", "label", "count", "score", *["relation"] * verdicts]
        rows = (own[: len(header)] for own in distinct_phrases(records))
        write_table(sys.stdout, header, rows, separator="\t")
    elif name == "ppdb":
        for a, b, label, count, score, relation in distinct_phrases(records):
            features = {"count": count, "score": score}
            sys.stdout.write(ppdb_line(label, a, b, features, relation))
            sys.stdout.write(ppdb_line(label, b, a, features, turned(relation)))
    elif arguments.fragments:
        raise InputError("pharaoh links the words of whole sentences; leave out --fragments")
    elif selection.lowest or selection.relations:
        raise InputError("pharaoh has a line for each link of the run, so it takes no filter")
    else:
        _pharaoh(run, arguments.tokens or run.folder)


def _pharaoh(run: Run, folder: Path) -> None:
    lines, paths = word_lines(run), write_tokens(run, folder)
    for line in progress(lines, run.manifest["counts"]["links"], unit="links"):
        print(line)
    log.info("the tokens are in %s and %s", *map(place, paths))
