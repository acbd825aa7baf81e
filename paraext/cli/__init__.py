"""The command line, which only parses, calls the library and prints."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from paraext import __version__
from paraext.base.errors import ParaextError, printable
from paraext.base.process import dedicate_process

# Each command's module, which is imported only when it is needed.
MODULES = {
    **dict.fromkeys(["extract", "align", "resolve"], "corpus"),
    "split": "split",
    "group": "group",
    "diff": "diff",
    "report": "report",
    "export": "export",
    **dict.fromkeys(["words", "fragments", "relate"], "pairs"),
    **dict.fromkeys(["sample", "evaluate", "tune"], "evaluation"),
    "pivot": "pivot",
    "bench": "bench",
}


class _Formatter(logging.Formatter):
    """Formats a message so that no text of the user's can act on the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return f"paraext: {printable(record.getMessage())}"


def build_parser(first: str = "") -> argparse.ArgumentParser:
    """Build the parser with every command, or only those that this `first` argument can mean."""
    parser = argparse.ArgumentParser(
        prog="paraext", description="Align retellings of the same events and extract paraphrases."
    )
    parser.add_argument("--version", action="version", version=f"paraext {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    if first == "--version":
        return parser
    needed = [MODULES[first]] if first in MODULES else dict.fromkeys(MODULES.values())
    for module in needed:
        importlib.import_module(f"paraext.cli.{module}").register(commands)
    return parser


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Parse the arguments, with any inputs or phrases after an option, which argparse refuses."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = build_parser(*arguments[:1])
    parsed, unparsed = parser.parse_known_args(arguments)
    has_unknown_flag = any(argument.startswith("-") for argument in unparsed)
    takes_many = "inputs" in parsed or "phrases" in parsed
    if has_unknown_flag or not takes_many:
        return parser.parse_args(arguments)
    if "inputs" in parsed:
        parsed.inputs += map(Path, unparsed)
    else:
        parsed.phrases = [*parsed.phrases, *unparsed]
    return parsed


def program() -> int:
    """Run `main` in a process that is paraext's alone."""
    dedicate_process()
    return main()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status.

    That is 0, 1 if part of the work failed, or 2 for an error that stopped it.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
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
        _drop_output()
        return 141
    except (ParaextError, OSError) as error:
        print(f"paraext: error: {printable(str(error))}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return 2
    except KeyboardInterrupt:
        print("paraext: interrupted", file=sys.stderr)
        return 130
    return int(status or 0)


def _drop_output() -> None:
    """Keep Python from trying again, as it exits, to write what standard output has refused."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
