"""The jobs of `paraext bench`, with floors."""

import pytest

from paraext.benchmark import jobs
from paraext.benchmark.timing import measure

# For each job, how many times slower than the kernel each other runner must be.
FLOORS = {
    jobs.pairwise: {"Python": 250, "Biopython": 20, "numba": 3},
    jobs.affine: {"Python": 500, "Biopython": 13},
    jobs.local: {"Python": 500, "Biopython": 18},
    jobs.letters: {"Python": 300, "Biopython": 8, "parasail": 0.12},
    jobs.words: {"Python": 9},
    jobs.progressive: {"Python": 140},
    jobs.substrings: {"Python": 70},
    jobs.smoothing: {"Python": 90},
}


@pytest.mark.parametrize("make_job", FLOORS)
def test_a_kernel(make_job, figure):
    timing = measure(make_job())
    others = {"Python": timing.python_seconds} | timing.peers
    for name, floor in FLOORS[make_job].items():
        figure(
            f"{timing.kernel}, times as fast as {name}", others[name] / timing.seconds, least=floor
        )
