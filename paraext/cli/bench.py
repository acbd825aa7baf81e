"""`bench`: the kernels beside plain Python, on this machine."""

import argparse
import json
import platform

from paraext import __version__
from paraext.base import simd
from paraext.benchmark.jobs import all_jobs
from paraext.benchmark.timing import Timing, measure, processor
from paraext.cli.options import Commands, add_command

ROW = "{:<27} {:<14} {:>10} {:>10} {:>8}  {}"


def register(commands: Commands) -> None:
    parser = add_command(commands, "bench", bench)
    parser.add_argument("--json", action="store_true", help="print a record on each line")


def bench(arguments: argparse.Namespace) -> None:
    """Time the kernels beside plain Python, and beside Biopython, numba and parasail if present."""
    machine = {
        "processor": processor(),
        "instruction_set": "AVX2" if simd.AVX2 else "portable",
        "python": platform.python_version(),
        "paraext": __version__,
    }
    if not arguments.json:
        print(
            "paraext {paraext}, Python {python}, {processor}, {instruction_set}".format(**machine)
        )
        print("One thread; the best time of each, after checking that the results agree.\n")
        print(ROW.format("kernel", "size", "paraext", "Python", "speedup", "speedup over others"))
    for timing in map(measure, all_jobs()):
        record = {"kernel": timing.kernel, "speedup": round(timing.speedup, 1)} | timing._asdict()
        print(json.dumps(record | machine) if arguments.json else _row(timing), flush=True)


def _row(timing: Timing) -> str:
    times = (f"{seconds * 1000:.2f} ms" for seconds in (timing.seconds, timing.python_seconds))
    peers = (f"{name} {seconds / timing.seconds:.1f}x" for name, seconds in timing.peers.items())
    speedup = f"{timing.speedup:.0f}x"
    return ROW.format(timing.kernel, timing.size, *times, speedup, ", ".join(peers)).rstrip()
