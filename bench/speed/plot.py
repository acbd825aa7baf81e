"""Draw the README's plot of time against size.

python -m bench.speed.plot docs/kernels.png
"""

import sys

from matplotlib.figure import Figure

from paraext.benchmark import jobs
from paraext.benchmark.timing import measure, processor

SIZES = 10, 30, 100, 300, 1000, 3000


def draw(path):
    timings = [measure(jobs.pairwise(size)) for size in SIZES]
    lines = {"plain Python": [timing.python_seconds for timing in timings]}
    lines |= {name: [timing.peers[name] for timing in timings] for name in timings[0].peers}
    lines["paraext"] = [timing.seconds for timing in timings]
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, seconds), marker in zip(lines.items(), "s^vo", strict=True):
        axes.loglog(SIZES, [1000 * time for time in seconds], marker=marker, label=name)
    axes.set(xlabel="items in each sequence", ylabel="milliseconds")
    axes.set_title(f"Global alignment with its path, on one core ({processor()})", fontsize=10)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    draw(sys.argv[1])
