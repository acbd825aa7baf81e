"""`words`, `fragments` and `relate`: from sentence pairs to standard output."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from paraext.base.errors import InputError
from paraext.base.spool import Spool
from paraext.cli.options import (
    Commands,
    add_command,
    add_encoding,
    add_options,
    progress,
    settings_of,
)
from paraext.engine import pairs as given_pairs
from paraext.engine.flow import Failure, TemporaryCheckpoint, process_all
from paraext.engine.learning import rewordings_of_pairs
from paraext.engine.pairs import PreparedPair
from paraext.engine.plan import Plan
from paraext.engine.planning import make_plan
from paraext.engine.settings import STAGES, Settings
from paraext.engine.word_steps import link_words
from paraext.engine.workers import Workers
from paraext.files.writing import check_target
from paraext.inputs.pairs import read_pairs
from paraext.model.pharaoh import format_pharaoh, token_line
from paraext.runs.manifest import MANIFEST
from paraext.runs.reader import Run
from paraext.runs.records import FILES, json_lines


def register(commands: Commands) -> None:
    for name, run in ("words", words), ("fragments", fragments), ("relate", relate):
        parser = add_command(commands, name, run)
        parser.add_argument(
            "pairs", type=Path, metavar="PAIRS", help="JSON Lines, a run, or - for stdin"
        )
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
    _print(arguments, "words", partial(_word_line, arguments))


def fragments(arguments: argparse.Namespace) -> None:
    """Cut paraphrase fragments from sentence pairs."""
    _print(arguments, "fragments", _fragment_lines)


def relate(arguments: argparse.Namespace) -> None:
    """Say how the two sides of each pair relate: equivalent, narrower, broader or other."""
    _print(arguments, "relate", _relation_lines)


def _relation_lines(plan: Plan, prepared: PreparedPair) -> str:
    return json_lines(given_pairs.relate(plan, prepared)).decode()


def _word_line(arguments: argparse.Namespace, plan: Plan, prepared: PreparedPair) -> str:
    assert plan.words
    ((pair, links),) = link_words(plan.words, prepared.pairs)
    sides = [token_line(side.words) for side in pair if arguments.tokens]
    scores = links.scores.tolist() if arguments.scores else None
    return "\t".join([*sides, format_pharaoh(links.pairs.tolist(), scores)]) + "\n"


def _fragment_lines(plan: Plan, prepared: PreparedPair) -> str:
    return json_lines(given_pairs.fragments_of(plan, prepared)).decode()


def _print(
    arguments: argparse.Namespace, command: str, lines_of: Callable[[Plan, PreparedPair], str]
) -> None:
    """Print the lines of each pair. All are read first, so bad input prints no result."""
    plan, target = make_plan(settings_of(arguments), command), arguments.save_word_model
    assert plan.words
    if target and not (plan.words.model or plan.words.needs_training):
        raise InputError("--save-word-model needs --aligner hmm")
    if target and target.exists():
        raise InputError(f"{target} exists; remove it or name another file")
    if target:
        check_target(target)
    pairs = Spool(
        read_pairs(_pair_file(arguments.pairs), arguments.encoding, spans=command == "relate")
    )
    plan.load()
    if target and plan.words.model:
        plan.words.model.loaded.save(target)
    if plan.learns_from("corpus"):
        plan = plan.with_rewordings(rewordings_of_pairs(pairs))
    shown = progress(given_pairs.with_languages(plan, pairs), len(pairs), unit="pairs")
    checkpoint = TemporaryCheckpoint(target)
    for text in process_all(
        plan, shown, given_pairs.prepare, lines_of, Workers(), checkpoint=checkpoint
    ):
        assert not isinstance(text, Failure)
        sys.stdout.write(text)


def _pair_file(path: Path) -> Path:
    """Find the file of pairs. A run stands for its links, and is checked as every run is."""
    if path.is_dir():
        return Run(path).folder / FILES["links"]
    if path.name == FILES["links"] and path.with_name(MANIFEST).exists():
        Run(path.parent)
    return path
