"""Whole processes, for the benchmarks that count start-up and all workers' memory."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]


class Usage(NamedTuple):
    """A process's time and peak memory.

    `megabytes` is the peak of the process and its children together, and `largest` of any one.
    """

    seconds: float
    megabytes: float
    largest: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def python(*arguments, program=sys.executable, folder=ROOT):
    """Run Python with these arguments, and return its time and memory. It must succeed."""

    def watch():
        while not done.wait(0.1):
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes.append([member.memory_info().rss / 1e6 for member in family])

    start = time.perf_counter()
    done = threading.Event()
    sizes = [[0]]
    process = psutil.Popen([program, *map(str, arguments)], stdout=subprocess.DEVNULL, cwd=folder)
    threading.Thread(target=watch).start()
    status = process.wait()
    seconds = time.perf_counter() - start
    done.set()
    assert status == 0
    return Usage(seconds, max(map(sum, sizes)), max(map(max, sizes)))


def paraext(*arguments, program=sys.executable):
    """Run a command in a new folder, where `-o run` can write and no copy of the package lies."""
    with tempfile.TemporaryDirectory() as folder:
        return python("-m", "paraext", *arguments, program=program, folder=folder)


def best(rounds, *runners):
    """Return each runner's quickest round. They take turns, so that a busy spell falls on all."""
    turns = [[runner() for runner in runners] for _ in range(rounds)]
    return list(map(min, zip(*turns, strict=True)))


def install_commit(commit):
    """Install a commit, with spaCy's model, into an environment of its own. Returns its Python."""
    folder = ROOT / "build" / commit
    program = folder / ".venv/bin/python"
    if not (folder / "built").exists():
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
        subprocess.run(["make", "model"], cwd=folder, check=True)
        subprocess.run([program, "-m", "compileall", "-q", folder / "paraext"], check=True)
        (folder / "built").touch()
    return program
