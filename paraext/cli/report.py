"""`report`: from a run to a page to read."""

import argparse
from pathlib import Path

from paraext.cli.options import Commands, add_command, add_corrections


def register(commands: Commands) -> None:
    """Add the command `report`."""
    parser = add_command(commands, "report", report)
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="the page (default: RUN/report.html)"
    )
    parser.add_argument(
        "--group",
        action="append",
        default=[],
        metavar="NAME",
        help="a group to show (repeat for several; default: as many as fit on a page)",
    )
    add_corrections(parser, "the page starts with them as marks")


def report(arguments: argparse.Namespace) -> None:
    """Write a run as one HTML page that works offline, and print its path."""
    from paraext.report.page import marks_of, write_report
    from paraext.runs.reader import Run

    run = Run(arguments.folder)
    marks = marks_of(run, arguments.corrections)
    print(write_report(run, arguments.output, groups=arguments.group, corrections=marks))
