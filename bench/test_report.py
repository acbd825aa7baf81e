"""Writing and using the report of a large run. The runs are made up, so no data is needed."""

import pytest

from bench import processes
from tests.report.browser import chromium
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
PAINTED = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() - start)))"


@pytest.mark.parametrize("shape", SHAPES)
def test_report(shape, tmp_path, note):
    count, *size = SHAPES[shape]
    run = write_run(tmp_path / "run", (grid(str(k), *size, FILLER) for k in range(count)))
    seconds, memory = processes.paraext("report", run)
    path = run / "report.html"
    with chromium() as page:
        timed = page.driver.execute_async_script
        page.open(path)
        times = {"open": timed(f"const start = 0; {PAINTED}")}
        for name, action in ACTIONS.items():
            times[name] = timed(f"const start = performance.now(); {action}; {PAINTED}")
    note(
        f"{shape}: written in {seconds:.1f} s and {memory:.0f} MB, "
        f"a page of {path.stat().st_size / 1e6:.1f} MB; "
        + ", ".join(f"{name} {taken:.0f} ms" for name, taken in times.items())
    )
    assert memory <= 1000 and times.pop("open") <= 5000 and max(times.values()) <= 1000
