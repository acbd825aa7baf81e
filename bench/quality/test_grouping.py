"""`group`: its quality, and its time and memory on large piles."""

from itertools import chain

import pytest

from bench import corpora, piles, processes
from bench.quality.grouping_quality import SETS, column, pair_scores, predict_groups


def test_quality(data, figure):
    unseen = {name: piles.half(piles.labelled_pile(data, name), 1) for name in SETS}
    unseen["all four"] = list(chain(*unseen.values()))
    for (name, pile), least in zip(unseen.items(), (0.98, 0.93, 0.75, 0.7, 0.9), strict=True):
        f1 = pair_scores(predict_groups(pile), column(pile, "story"))[2]
        figure(f"groups, F1 by story on the held-out half of {name}", f1, least=least)


def copies(data, size):
    """Make a pile of documents that differ only in their last sentence."""
    sentences = corpora.read_lines(data, "ntrex.en")[:20]
    return ({"doc": k, "sentences": [*sentences, f"Copy {k}."]} for k in range(size))


@pytest.mark.parametrize(("pile", "size"), [(piles.synthetic, 100_000), (copies, 20_000)])
def test_growth(data, tmp_path, figure, note, pile, size):
    paths = (corpora.write(tmp_path / f"{n}.jsonl", pile(data, n)) for n in (size // 10, size))
    small, large = (processes.paraext("group", path, "--workers", 2) for path in paths)
    name = f"group, {size:,} documents ({pile.__name__})"
    note(f"{name}: {large}; a tenth: {small}")
    figure(f"{name}, time against a tenth", large.seconds / small.seconds, most=15)
    figure(f"{name}, MB", large.megabytes, most=2000)
