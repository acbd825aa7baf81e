"""Prints each benchmark as a ratio beside its floor, and fails the run on a regression."""

from pathlib import Path

import pytest

from bench import processes

RELEASE = "105d675"
RESULTS = {}
FIGURES = []
NOTES = []


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the data folder; see docs/benchmarks.md")
    parser.addoption("--peer", default=RELEASE, help="the commit to compare with")


@pytest.fixture(scope="session")
def data(request):
    return (request.config.getoption("--data") or pytest.skip("needs --data FOLDER")).resolve()


@pytest.fixture(scope="session")
def release(request):
    """The Python of an environment that has the peer's commit."""
    return processes.built(request.config.getoption("--peer"))


@pytest.fixture
def note():
    """Add a line under the table."""
    return NOTES.append


@pytest.fixture
def figure():
    """Record a figure that must be at `least` or at `most` its floor."""

    def record(name, value, *, least=None, most=None):
        met = value >= least if most is None else value <= most
        FIGURES.append(
            (name, value, f"at least {least}" if most is None else f"at most {most}", met)
        )

    return record


@pytest.fixture
def race(benchmark):
    """Time one runner of a group. `target` is how many times slower than paraext a peer must be."""

    def run(group, runner, function, target=None, rounds=None):
        benchmark.group = group
        result = benchmark.pedantic(function, rounds=rounds) if rounds else benchmark(function)
        RESULTS.setdefault(group, {})[runner] = (benchmark.stats.stats.min, target)
        return result

    return run


def rows():
    for group, runners in RESULTS.items():
        if "paraext" in runners:
            for runner, (seconds, target) in runners.items():
                yield group, runner, seconds, seconds / runners["paraext"][0], target


def pytest_sessionfinish(session):
    slow = any(target and ratio < target for *_, ratio, target in rows())
    if slow or not all(met for *_, met in FIGURES):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write("| job | runner | best time, ms | times paraext's | floor |\n|---|---|--:|--:|---|")
    for group, runner, seconds, ratio, target in rows():
        verdict = f"{target}: {'met' if ratio >= target else 'MISSED'}" if target else ""
        write(f"| {group} | {runner} | {seconds * 1000:.3f} | {ratio:.1f} | {verdict} |")
    write("\n| figure | measured | floor |\n|---|--:|---|")
    for name, value, target, met in FIGURES:
        write(f"| {name} | {value:.4g} | {target}: {'met' if met else 'MISSED'} |")
    for line in NOTES:
        write(line)
