"""`export`: from a run to the formats of other tools."""

import argparse
import logging
import sys
from pathlib import Path
from typing import IO

from paraext.base.errors import InputError
from paraext.cli.options import Commands, add_command, progress
from paraext.exports.bitext import write_bitext
from paraext.exports.languages import Languages
from paraext.exports.pharaoh import word_lines, write_tokens
from paraext.exports.ppdb import ppdb_line
from paraext.exports.rows import write_rows
from paraext.exports.selection import Selection
from paraext.exports.sheets import distinct_phrases, write_pairs
from paraext.exports.tmx import segment_units, write_tmx
from paraext.files.reading import place
from paraext.files.tables import write_table
from paraext.files.writing import drafted, publish
from paraext.model.results import RELATIONS, turned
from paraext.runs.reader import Run

log = logging.getLogger("paraext")
FORMATS = "tsv", "csv", "tmx", "pharaoh", "ppdb", "phrases", "bitext", "table"


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("folder", type=Path, metavar="RUN", help="a finished run")
    parser.add_argument(
        "--format",
        required=True,
        type=str.lower,
        choices=FORMATS,
        help="ppdb and phrases hold fragments; bitext is two parallel files; table has all text",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="not stdout; for bitext, without the end"
    )
    kinds = parser.add_mutually_exclusive_group()
    for kind in "fragments", "segments":
        text = f"for tsv, csv, tmx and bitext: {kind}, not links"
        kinds.add_argument(f"--{kind}", action="store_true", help=text)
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
        metavar=("A", "B"),
        help="for tmx and bitext: the source and the target (default: the documents' own)",
    )
    parser.add_argument(
        "--tokens",
        type=Path,
        metavar="FOLDER",
        help="where pharaoh's token files go (default: RUN)",
    )


def export(arguments: argparse.Namespace) -> None:
    """Print a run's links, fragments or segments in the format of another tool."""
    run, path = Run(arguments.folder), arguments.output
    kind, selection = _chosen(run, arguments)
    if arguments.format == "bitext":
        if not path:
            raise InputError("bitext is two files; name them with -o PREFIX")
        paths = write_bitext(path, selection.of(run, kind), Languages(run, arguments.languages))
        print(*paths, sep="\n")
    elif not path:
        _write(sys.stdout, run, kind, selection, arguments)
    else:
        with drafted(path) as draft:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                _write(file, run, kind, selection, arguments)
            publish({path: draft})


def _chosen(run: Run, arguments: argparse.Namespace) -> tuple[str, Selection]:
    name = arguments.format
    least = {key: getattr(arguments, f"min_{key}") for key in ("score", "meaning", "wording")}
    selection = Selection({k: v for k, v in least.items() if v is not None}, arguments.relation)
    asked = "fragments" if arguments.fragments else "segments" if arguments.segments else None
    segments = "segments" if run.has_segments else "links"
    only = {"ppdb": "fragments", "phrases": "fragments", "pharaoh": "links", "table": segments}
    kind = asked or only.get(name) or ("segments" if name == "bitext" else "links")
    if kind != only.get(name, kind):
        raise InputError(f"{name} holds this run's {only[name]}; leave out --{kind}")
    if name in ("pharaoh", "table") and (selection.lowest or selection.relations):
        raise InputError(f"{name} holds the whole run, so it takes no filter")
    return kind, selection


def _write(
    file: IO[str], run: Run, kind: str, selection: Selection, arguments: argparse.Namespace
) -> None:
    name, records, verdicts = arguments.format, selection.of(run, kind), arguments.all_columns
    if name in ("tsv", "csv"):
        write_pairs(file, kind, records, "\t" if name == "tsv" else ",", verdicts=verdicts)
    elif name == "tmx":
        languages = Languages(run, arguments.languages)
        units = languages.variants(records)
        if kind == "segments":
            units = segment_units(run, languages, selection.lowest.get("score", 0))
        write_tmx(file, kind, units, languages.all[0])
    elif name == "table":
        write_rows(file, run)
    elif name == "phrases":
        header = ["phrase", "paraphrase", "label", "count", "score", *["relation"] * verdicts]
        rows = (own[: len(header)] for own in distinct_phrases(records))
        write_table(file, header, rows, separator="\t")
    elif name == "ppdb":
        for a, b, label, count, score, relation in distinct_phrases(records):
            features = {"count": count, "score": score}
            file.write(ppdb_line(label, a, b, features, relation))
            file.write(ppdb_line(label, b, a, features, turned(relation)))
    else:
        lines, paths = word_lines(run), write_tokens(run, arguments.tokens or run.folder)
        for line in progress(lines, run.manifest["counts"]["links"], unit="links"):
            print(line, file=file)
        log.info("the tokens are in %s and %s", *map(place, paths))
