"""Writing and using the report of a large run. The runs are made up, so no data is needed."""

import subprocess
from statistics import median

import pytest

from bench import processes
from tests.report.browser import FRAME, browser_page
from tests.report.runs import grid, write_run

FILLER = "and so the story goes on for about as long as a sentence of a plot summary usually does"
SHAPES = {
    "1,000 groups of 4 × 22": (1000, 4, 22),
    "1 group of 2 × 20,000": (1, 2, 20_000),
    "1 group of 100 × 1,000": (1, 100, 1000),
    "10,000 groups of 4 × 22": (10_000, 4, 22),
    "1 group of 2 × 200,000": (1, 2, 200_000),
}
# Each is timed in the page, up to the frame that shows its effect.
ACTIONS = {
    "select": "document.querySelector('td').click()",
    "slide": "byId('score').stepUp(); byId('score').oninput()",
    "search": "byId('search').value = 'story'; byId('search').oninput()",
}
REVIEWING = {
    "list": "byId('search').value = ''; document.querySelector('[value=pairs]').click()",
    "sort": "byId('sort').value = 'least-sure'; byId('filters').onchange({target: byId('sort')})",
    "mark": "document.querySelector('#sheet button.reject').click()",
}
ROUNDS = 15  # A time is a whole number of frames, so few rounds give coarse ratios.


def timings(page, path, actions):
    """Open a report and take the actions. Returns the milliseconds of each, and of opening."""
    page.open(path)
    times = {"open": page.script(f"{FRAME} return performance.now()")}
    for name, action in actions.items():
        timed = f"const start = performance.now(); {action}; {FRAME}"
        times[name] = page.script(f"{timed} return performance.now() - start")
    page.script("localStorage.clear()")
    return times


@pytest.mark.parametrize("shape", SHAPES)
def test_report(shape, tmp_path, note, figure, release):
    count, *size = SHAPES[shape]
    groups = (grid(str(k), *size, FILLER) for k in range(count))
    run = write_run(tmp_path / "run", groups, format_version=2)  # The release must read it too.
    usage = processes.paraext("report", run)
    path, released = run / "report.html", tmp_path / "released.html"
    command = [release, "-m", "paraext", "report", run, "-o", released]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with browser_page("chromium", tmp_path) as page:
        rounds = [
            (timings(page, path, ACTIONS | REVIEWING), timings(page, released, ACTIONS))
            for _ in range(ROUNDS)
        ]
    times = {name: median(ours[name] for ours, _ in rounds) for name in rounds[0][0]}
    note(
        f"{shape}: written in {usage.seconds:.1f} s and {usage.megabytes:.0f} MB, "
        f"a page of {path.stat().st_size / 1e6:.1f} MB; "
        + ", ".join(f"{name} {spent:.0f} ms" for name, spent in times.items())
    )
    for name in "open", *ACTIONS:
        ratio = median(ours[name] / theirs[name] for ours, theirs in rounds)
        figure(f"report of {shape}: {name}, over the release's time", ratio, most=1.4)
    assert usage.megabytes <= 1000
    assert max(times.pop("open"), times.pop("list")) <= 5000
    assert max(times.values()) <= 1000
