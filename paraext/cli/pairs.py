"""`words` and `fragments`: from sentence pairs to standard output."""

import argparse
import logging
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from paraext.cli.options import (
    Commands,
    add_command,
    add_encoding,
    add_options,
    progress,
    settings_of,
)
from paraext.corpus.pairs import read_pairs
from paraext.english import ONLY_ENGLISH, SAMPLE, is_foreign
from paraext.errors import InputError
from paraext.files import place
from paraext.runs.records import fragment_line
from paraext.sentences import Pair
from paraext.settings import STAGES, Settings
from paraext.spool import Spool
from paraext.stages import MOST_WORDS, Stages, forms
from paraext.steps import fragments_of
from paraext.words.links import WordLinks, pharaoh, token_line
from paraext.words.training import train

log = logging.getLogger("paraext")


def register(commands: Commands) -> None:
    for name, run in ("words", words), ("fragments", fragments):
        parser = add_command(commands, name, run)
        parser.add_argument("pairs", type=Path, metavar="PAIRS", help="JSON Lines, or - for stdin")
        add_encoding(parser)
        add_options(parser, Settings, *STAGES[name])
        parser.add_argument("--save-word-model", type=Path, metavar="FILE", help="save hmm's model")
        if run is words:
            parser.add_argument(
                "--tokens", action="store_true", help="print both sides' tokens too"
            )
            parser.add_argument("--scores", action="store_true", help="print i-j:probability")


def words(arguments: argparse.Namespace) -> None:
    """Link the words of sentence pairs: a line of i-j links for each pair."""
    for _, pair, links in _linked(Stages(settings_of(arguments)), arguments, analyse=False):
        sides = [token_line(side.words) for side in pair if arguments.tokens]
        print(*sides, pharaoh(links, scores=arguments.scores), sep="\t")


def fragments(arguments: argparse.Namespace) -> None:
    """Cut paraphrase fragments from sentence pairs."""
    stages = Stages(settings_of(arguments))
    stages.load(sentences=False, fragments=True)
    for name, pair, links in _linked(stages, arguments, analyse=True):
        found = fragments_of(stages, name, (("a", 0), ("b", 0)), pair, links)
        sys.stdout.writelines(map(fragment_line, found))


def _linked(
    stages: Stages, arguments: argparse.Namespace, *, analyse: bool
) -> Iterator[tuple[str, Pair, WordLinks]]:
    """The whole file is read before the first pair is given, so bad input prints no result."""

    def analysed(name: str, pair: Pair) -> tuple[str, Pair]:
        stages.analyse([[side] for side in pair], [pair])
        return name, pair

    if arguments.save_word_model and stages.settings.aligner != "hmm":
        raise InputError("--save-word-model needs --aligner hmm")
    if arguments.save_word_model and arguments.save_word_model.exists():
        raise InputError(f"{arguments.save_word_model} exists; remove it or name another file")
    pairs = Spool(read_pairs(arguments.pairs, arguments.encoding))
    sample = [side.text for _, pair in islice(pairs, SAMPLE) for side in pair]
    parts = stages.english_only(sentences=False, words=True, fragments=analyse)
    if parts and (is_foreign(sample[::2]) or is_foreign(sample[1::2])):
        log.warning("%s %s", place(arguments.pairs), ONLY_ENGLISH.format(parts))
    if analyse:
        pairs = Spool(analysed(*named) for named in progress(pairs, unit="pairs parsed"))
    model = train(forms(pair for _, pair in pairs)) if stages.trains_on_input else None
    if arguments.save_word_model:
        (model or stages.word_model).save(arguments.save_word_model)
    for name, pair in progress(pairs, unit="pairs"):
        if max(len(side.words) for side in pair) > MOST_WORDS:
            log.warning(
                "pair %r has a sentence of over %d words, and gets no links", name, MOST_WORDS
            )
        yield name, pair, stages.link_words([pair], model)[0]
