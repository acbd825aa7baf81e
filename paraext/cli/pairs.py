"""`words` and `fragments`: from sentence pairs to standard output."""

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
from paraext.corpus.pairs import read_pairs
from paraext.pipeline import fragment
from paraext.runs.records import fragment_line
from paraext.stages import Stages
from paraext.words.links import pharaoh


def register(commands: Commands) -> None:
    linking, cutting = (
        add_command(commands, "words", words),
        add_command(commands, "fragments", fragments),
    )
    for parser in linking, cutting:
        parser.add_argument("pairs", type=Path, metavar="PAIRS", help="JSON Lines, or - for stdin")
        add_encoding(parser)
        add_settings(parser, "encoder", "words")
    linking.add_argument(
        "--tokens", action="store_true", help="start each line with both sides' tokens and tabs"
    )
    add_settings(cutting, "fragments")


def words(arguments: argparse.Namespace) -> None:
    """Link the words of sentence pairs: a line of i-j links for each pair."""
    stages = Stages(settings_of(arguments))
    for _, pair in progress(read_pairs(arguments.pairs, arguments.encoding), "pairs"):
        sides = [" ".join("_".join(w.split()) or "_" for w in side.words) for side in pair]
        print(*sides * arguments.tokens, pharaoh(stages.link_words([pair])[0]), sep="\t")


def fragments(arguments: argparse.Namespace) -> None:
    """Cut paraphrase fragments from sentence pairs."""
    stages = Stages(settings_of(arguments))
    stages.load(fragments=True)
    for name, (a, b) in progress(read_pairs(arguments.pairs, arguments.encoding), "pairs"):
        stages.parse([a, b])
        for match in stages.cut([(a, b)], stages.link_words([(a, b)]))[0]:
            sys.stdout.write(fragment_line(fragment(name, match, (("a", 0), a), (("b", 0), b))))
