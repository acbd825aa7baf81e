"""The command line, which only parses, calls the library and prints."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from paraext import __version__
from paraext.base.errors import ParaextError
from paraext.files.reading import printable


def build_parser() -> argparse.ArgumentParser:
    from paraext.cli import corpus, evaluation, export, pairs, pivot, report

    parser = argparse.ArgumentParser(
        prog="paraext", description="Align retellings of the same events and extract paraphrases."
    )
    parser.add_argument("--version", action="version", version=f"paraext {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for module in corpus, report, export, pairs, evaluation, pivot:
        module.register(commands)
    return parser


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """argparse alone refuses the inputs or phrases that follow an option."""
    parser = build_parser()
    parsed, rest = parser.parse_known_args(arguments)
    if any(item.startswith("-") for item in rest) or not {"inputs", "phrases"} & set(vars(parsed)):
        return parser.parse_args(arguments)
    if "inputs" in parsed:
        parsed.inputs += map(Path, rest)
    else:
        parsed.phrases = [*parsed.phrases, *rest]
    return parsed


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 0, 1 if part of the work failed, or 2 for an error that stopped it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("paraext: %(message)s"))
    logging.getLogger("paraext").handlers = [handler]
    logging.getLogger("paraext").setLevel(logging.INFO)
    logging.getLogger("distributed.client").disabled = True  # It logs what it then raises.
    # Read when NumPy loads, here and in the workers. It saves starting threads that stay idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        parsed = _parse(arguments)
        status = parsed.run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ParaextError, OSError) as error:
        print(f"paraext: error: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("paraext: interrupted", file=sys.stderr)
        return 130
    return int(status or 0)
