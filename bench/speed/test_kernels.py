"""The jobs of `paraext bench`, with floors."""

import pytest

from paraext.benchmark import jobs
from paraext.benchmark.timing import measure

# For each job, how many times slower than the kernel each other runner must be.
FLOORS = {
    jobs.pairwise: {"Python": 200, "Biopython": 10, "numba": 2.5},
    jobs.affine: {"Python": 300, "Biopython": 10},
    jobs.local: {"Python": 300, "Biopython": 10},
    jobs.letters: {"Python": 200, "Biopython": 7, "parasail": 0.3},
    jobs.words: {"Python": 10},
    jobs.progressive: {"Python": 120},
    jobs.substrings: {"Python": 45},
    jobs.smoothing: {"Python": 50},
}


@pytest.mark.parametrize("make_job", FLOORS)
def test_a_kernel(make_job, figure):
    timing = measure(make_job())
    others = {"Python": timing.python_seconds} | timing.peers
    for name, floor in FLOORS[make_job].items():
        figure(
            f"{timing.kernel}, times as fast as {name}", others[name] / timing.seconds, least=floor
        )
