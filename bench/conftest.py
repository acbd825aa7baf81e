"""Prints each benchmark as a ratio beside its floor, and fails the run on a regression."""

from pathlib import Path
from typing import NamedTuple

import pytest

from bench import processes

RELEASE = "105d675"
RESULTS = {}
FIGURES = []
NOTES = []


class Figure(NamedTuple):
    """A measured value, its floor in words, and whether it meets that."""

    name: str
    value: float
    floor: str
    met: bool


class Timing(NamedTuple):
    """A runner's best time, its `ratio` to paraext's, and the least ratio that is allowed."""

    group: str
    runner: str
    seconds: float
    ratio: float
    target: float | None


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the data folder; see docs/benchmarks.md")
    parser.addoption("--peer", default=RELEASE, help="the commit to compare with")


@pytest.fixture(scope="session")
def data(request):
    """The data folder. Without one, the benchmark is skipped."""
    return (request.config.getoption("--data") or pytest.skip("needs --data FOLDER")).resolve()


@pytest.fixture(scope="session")
def release(request):
    """The Python of an environment that has the peer's commit."""
    return processes.install_commit(request.config.getoption("--peer"))


@pytest.fixture
def note():
    """Add a line under the table."""
    return NOTES.append


@pytest.fixture
def figure():
    """Record a figure that must be at `least` or at `most` its floor."""

    def record(name, value, *, least=None, most=None):
        if most is None:
            FIGURES.append(Figure(name, value, f"at least {least}", value >= least))
        else:
            FIGURES.append(Figure(name, value, f"at most {most}", value <= most))

    return record


@pytest.fixture
def race(benchmark):
    """Time one runner of a group. `target` is how many times slower than paraext a peer must be."""

    def time_runner(group, runner, function, target=None, rounds=None):
        benchmark.group = group
        result = benchmark.pedantic(function, rounds=rounds) if rounds else benchmark(function)
        RESULTS.setdefault(group, {})[runner] = (benchmark.stats.stats.min, target)
        return result

    return time_runner


def timings():
    """Yield the timing of each runner, in the groups in which paraext ran."""
    for group, runners in RESULTS.items():
        if "paraext" in runners:
            for runner, (seconds, target) in runners.items():
                yield Timing(group, runner, seconds, seconds / runners["paraext"][0], target)


def pytest_sessionfinish(session):
    slow = any(timing.target and timing.ratio < timing.target for timing in timings())
    if slow or not all(figure.met for figure in FIGURES):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write("| job | runner | best time, ms | times paraext's | floor |\n|---|---|--:|--:|---|")
    for group, runner, seconds, ratio, target in timings():
        floor = ""
        if target:
            floor = f"{target}: {'met' if ratio >= target else 'MISSED'}"
        write(f"| {group} | {runner} | {seconds * 1000:.3f} | {ratio:.1f} | {floor} |")
    write("\n| figure | measured | floor |\n|---|--:|---|")
    for name, value, floor, met in FIGURES:
        write(f"| {name} | {value:.4g} | {floor}: {'met' if met else 'MISSED'} |")
    for line in NOTES:
        write(line)
