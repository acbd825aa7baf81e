"""`sample`, `evaluate` and `tune`: from runs and gold labels to standard output."""

import argparse
import json
import shlex
import sys
from dataclasses import fields
from decimal import Decimal
from pathlib import Path

from paraext.cli.options import Commands, add_command, add_corrections, add_encoding, settings_of
from paraext.engine.settings import Settings

# The settings that `tune` takes as flags and does not vary.
FIXED_SETTINGS = "method", "similarity", "encoder", "device"


def register(commands: Commands) -> None:
    """Add the commands `sample`, `evaluate` and `tune`."""
    parser = add_command(commands, "sample", sample)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="runs of one corpus")
    parser.add_argument("--size", type=int, default=500, metavar="N", help="rows (default: 500)")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="picks another sample")
    parser.add_argument("--fragments", action="store_true", help="draw fragments, not links")

    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument(
        "--gold",
        "--corrections",
        action="append",
        required=True,
        type=Path,
        metavar="FILE",
        help="a labelled sheet (repeat for each labeller), a corpus with events, or corrections",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_encoding(parser)

    parser = add_command(commands, "tune", tune)
    parser.add_argument(
        "gold",
        type=Path,
        metavar="GOLD_CORPUS",
        help="a corpus with events; with --corrections, any corpus or run",
    )
    add_corrections(parser, "its verdicts on links are the labels")
    add_encoding(parser)
    for field in fields(Settings):
        if field.name in FIXED_SETTINGS:
            choices = field.metadata["choices"] or None
            convert = str.lower if choices else str
            text = field.metadata["help"]
            parser.add_argument(f"--{field.name}", type=convert, choices=choices, help=text)


def sample(arguments: argparse.Namespace) -> None:
    """Draw a pooled, shuffled sample of pairs from runs, as a CSV sheet to label."""
    from paraext.evaluation.sampling import draw_sample
    from paraext.evaluation.sheets import write_sheet
    from paraext.runs.reader import Run

    runs = [Run(folder) for folder in arguments.runs]
    pairs = draw_sample(runs, arguments.size, arguments.seed, fragments=arguments.fragments)
    write_sheet(sys.stdout, pairs, fragments=arguments.fragments)


def evaluate(arguments: argparse.Namespace) -> None:
    """Score runs against labelled sheets, an event-labelled corpus or corrections."""
    from paraext.evaluation import display, scoring

    evaluation = scoring.evaluate(arguments.runs, arguments.gold, encoding=arguments.encoding)
    print(
        json.dumps(evaluation, indent=2)
        if arguments.json
        else "\n".join(display.describe(evaluation))
    )


def tune(arguments: argparse.Namespace) -> None:
    """Find the --min-score and --gap with the best F-score on events or corrections."""
    from paraext.evaluation import display, tuning

    settings = settings_of(arguments)
    options, scores = tuning.tune(
        arguments.gold, settings, arguments.encoding, arguments.corrections
    )
    print(*display.format_table({str(arguments.gold): scores}), sep="\n", file=sys.stderr)
    if not options:
        print(f"{settings.method} has nothing to tune.", file=sys.stderr)
    elif "gap" in options:
        print("Only min-score - 2 * gap decides msa's table, so gap stays 0.", file=sys.stderr)
    flags = {"method": settings.method, "similarity": settings.similarity}
    if arguments.encoder:
        flags["encoder"] = arguments.encoder
    # argparse would take a negative number with an exponent for a flag.
    flags |= {name: f"{Decimal(str(value)).normalize():f}" for name, value in options.items()}
    print(*(f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in flags.items()))
