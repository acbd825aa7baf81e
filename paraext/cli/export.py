"""`export`: from a run to the formats of other tools."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import IO

from paraext.base.errors import InputError
from paraext.cli.options import Commands, add_command, add_corrections, progress
from paraext.exports.bitext import write_bitext
from paraext.exports.formats import FORMATS, Export, Format
from paraext.exports.languages import Languages
from paraext.exports.publishing import publish
from paraext.exports.selection import Selection
from paraext.files.writing import check_inputs_not_overwritten, draft_beside
from paraext.model.results import RELATIONS
from paraext.runs.corrected import CorrectedRun
from paraext.runs.reader import Run

OTHER_KINDS = "fragments", "segments", "coverage", "lexicon"
OF_PAIRS = "tmx", "bitext", "dataset"
NEEDS = {"bitext": "is two files; name them with -o PREFIX", "dataset": "needs -o FOLDER"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("folder", type=Path, metavar="RUN", help="a finished run")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="ppdb and phrases hold phrase pairs; bitext is two parallel files; dataset is a "
        "folder of splits to train on; table has all text (default: by the extension of -o)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="not stdout; for bitext, without the end; for dataset, a folder",
    )
    kinds = parser.add_mutually_exclusive_group()
    for kind in "fragments", "segments":
        text = f"{kind}, not links"
        kinds.add_argument(f"--{kind}", action="store_true", help=text)
    kinds.add_argument(
        "--coverage", action="store_true", help="each sentence's coverage, not links"
    )
    kinds.add_argument(
        "--lexicon", action="store_true", help="the words and short phrases that reword each other"
    )
    parser.add_argument(
        "--negatives", action="store_true", help="for dataset: add hard negatives, with score 0"
    )
    parser.add_argument(
        "--excel",
        action="store_true",
        help="for sheets: a byte-order mark, so that Excel reads UTF-8",
    )
    add_corrections(parser, "rejected pairs go, and accepted ones stand with score 1")
    parser.add_argument(
        "--unique", action="store_true", help="of pairs with the same words, keep only the best"
    )
    parser.add_argument("--min-score", type=float, metavar="P", help="leave out lower scores")
    parser.add_argument(
        "--min-meaning", type=float, metavar="P", help="leave out pairs with a lower meaning"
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
        "--conflicts", action="store_true", help="keep only the pairs whose sides disagree"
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
    """Write a run's pairs, or its lexicon, in the format of another tool or as a data set."""
    path, folder, corrections = arguments.output, arguments.folder, arguments.corrections
    name = arguments.format or (path.suffix[1:].lower() if path else "")
    if name not in FORMATS:
        raise InputError(f"choose a --format: {', '.join(FORMATS)}")
    form = FORMATS[name]
    if not (path or form.text):
        raise InputError(f"{name} {NEEDS.get(name, 'needs -o FILE')}")
    if arguments.negatives and name != "dataset":
        raise InputError("--negatives is for --format dataset")
    if arguments.excel and not form.sheet:
        raise InputError(f"--excel is for csv and the other sheets of text, not for {name}")
    run = CorrectedRun(folder, corrections) if corrections else Run(folder)
    job = _export_of(run, name, arguments)
    if name == "bitext":
        print(*write_bitext(path, job.records, Languages(job.run, job.languages)), sep="\n")
    elif name == "dataset":
        from paraext.exports.dataset import write_dataset  # SciPy is slow to import.

        counts = write_dataset(
            path, job.run, job.kind, job.selection, negatives=arguments.negatives
        )
        print(f"{path}:", ", ".join(f"{count:,} in {split}" for split, count in counts.items()))
    elif not path:
        _write(sys.stdout, form, job, arguments.excel)
    else:
        check_inputs_not_overwritten([*corrections, *job.run.files], [path])
        with draft_beside(path) as draft:
            if form.binary:
                form.binary(draft, job)
            else:
                with draft.open("w", encoding="utf-8", newline="\n") as file:
                    _write(file, form, job, arguments.excel)
            publish({path: draft})


def _export_of(run: Run, name: str, arguments: argparse.Namespace) -> Export:
    """Settle which records the format is to hold, and check the filters against them."""
    least = {key: getattr(arguments, f"min_{key}") for key in ("score", "meaning", "wording")}
    lowest = {key: value for key, value in least.items() if value is not None}
    selection = Selection(lowest, arguments.relation, arguments.unique, arguments.conflicts)
    asked = next((kind for kind in OTHER_KINDS if getattr(arguments, kind)), None)
    only = FORMATS[name].only
    if name == "table":
        only = "segments" if run.has_segments else "links"
    if only == "fragments" and (asked == "lexicon" or not (asked or run.has_fragments)):
        only = "lexicon"
    kind = asked or only or ("segments" if name == "bitext" else "links")
    if only not in (None, kind):
        raise InputError(f"{name} holds this run's {only}; leave out --{kind}")
    if FORMATS[name].whole and selection:
        raise InputError(f"{name} holds the whole run, so it takes no filter")
    if kind == "coverage" and (name in OF_PAIRS or selection or arguments.corrections):
        raise InputError(
            "coverage goes to a sheet or jsonl as the run has it, with no filter or corrections"
        )
    if kind == "lexicon" and name in OF_PAIRS:
        raise InputError("the lexicon goes to a sheet or jsonl")
    selection.check(run, kind)
    return Export(
        run,
        kind,
        selection,
        unwrap=bool(arguments.output or arguments.excel),
        languages=arguments.languages,
        tokens=arguments.tokens,
        watch=partial(progress, unit="links"),
    )


def _write(file: IO[str], form: Format, job: Export, excel: bool) -> None:
    assert form.text
    if excel:
        file.write("\ufeff")
    form.text(file, job)
