"""Timing a job's runners, once they are seen to agree."""

import platform
import re
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from paraext.base.errors import ParaextError
from paraext.benchmark.jobs import Job
from paraext.benchmark.peers import Runner

LEAST_SECONDS, LEAST_ROUNDS = 0.3, 3  # For which each runner is repeated.


class Timing(NamedTuple):
    """A job's best times, in seconds. `peers` has those of the libraries that are installed."""

    kernel: str
    size: str
    seconds: float
    python_seconds: float
    peers: dict[str, float]

    @property
    def speedup(self) -> float:
        return self.python_seconds / self.seconds


def measure(job: Job) -> Timing:
    """Check that all runners give the kernel's result, and time each."""
    runners = {"plain Python": job.plain}
    for name, make_runner in job.peers.items():
        with suppress(ImportError):
            runners[name] = make_runner()
    expected = job.compiled()
    for name, runner in runners.items():
        if not _agree(runner(), expected):
            raise ParaextError(f"{job.kernel}: the kernel and {name} give different results")
    seconds = {name: best_time(runner) for name, runner in runners.items()}
    return Timing(
        job.kernel, job.size, best_time(job.compiled), seconds.pop("plain Python"), seconds
    )


def best_time(runner: Runner) -> float:
    """Repeat a runner, and return its shortest time."""
    times: list[float] = []
    end = perf_counter() + LEAST_SECONDS
    while len(times) < LEAST_ROUNDS or perf_counter() < end:
        start = perf_counter()
        runner()
        times.append(perf_counter() - start)
    return min(times)


def processor() -> str:
    """Name the processor, as well as the system tells."""
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()


def _agree(first: Any, second: Any) -> bool:
    return np.shape(first) == np.shape(second) and np.allclose(first, second, rtol=1e-9)
