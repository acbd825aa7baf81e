"""Whole processes, for the benchmarks that count start-up and all workers' memory."""

import contextlib
import subprocess
import sys
import time

import psutil


def python(*arguments):
    """Run to the end, and return the peak of the memory of it and its children, in MB."""
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(0.2)
    assert process.returncode == 0
    return peak / 1e6


def paraext(*arguments):
    """The seconds and megabytes that a command takes."""
    start = time.perf_counter()
    memory = python("-m", "paraext", *arguments)
    return time.perf_counter() - start, memory
