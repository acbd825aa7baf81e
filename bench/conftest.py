"""Prints each benchmark group as ratios to paraext, and fails the run on a missed target."""

from pathlib import Path

import pytest

RESULTS = {}
NOTES = []


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the data folder; see docs/benchmarks.md")


@pytest.fixture(scope="session")
def data(request):
    return request.config.getoption("--data") or pytest.skip("needs --data FOLDER")


@pytest.fixture
def note():
    """Add a line under the table."""
    return NOTES.append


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
    if any(target and ratio < target for *_, ratio, target in rows()):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write("| job | runner | best time, ms | times paraext's | target |\n|---|---|--:|--:|---|")
    for group, runner, seconds, ratio, target in rows():
        verdict = f"{target}: {'met' if ratio >= target else 'MISSED'}" if target else ""
        write(f"| {group} | {runner} | {seconds * 1000:.3f} | {ratio:.1f} | {verdict} |")
    for line in NOTES:
        write(line)
