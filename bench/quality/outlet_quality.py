"""Links between news articles: whether their sentences tell the same fact.

    python -m bench.quality.outlet_quality DATA fitted > sheet.txt
    python -m bench.quality.outlet_quality DATA unseen RUN > sheet.txt

That draws a blind sheet, and writes its rows to labels/outlets-links-fitted.csv or -unseen.csv.
The first has all likely pairs of the groups that are fitted on, and the second 100 default links
of the others among 100 of a peer's RUN. The saved rows of the first are the likely pairs by the
weights of 105d675.
"""

import argparse
import random
from pathlib import Path

import paraext
from bench import linked

SHEET = 100
LIKELY = {"min_score": 0.3}, {"method": "cluster", "min_score": 0.33}


def labels_path(half):
    return linked.LABELS / f"outlets-links-{half}.csv"


def links_of(groups, **options):
    """Link the groups. Returns the two texts for each link's group, documents and indices."""
    return by_place(paraext.Pipeline(**options).align_groups(groups))


def by_place(results):
    return {
        (link.group, link.a.doc, link.a.sentence, link.b.doc, link.b.sentence): (
            link.a.text,
            link.b.text,
        )
        for result in results
        for link in result.links
    }


def draw(data, half, peer):
    """Print a shuffled sheet with no scores or systems, and write its rows."""
    groups, rng = linked.half(data, "outlets", fitted=half == "fitted"), random.Random(0)
    if half == "fitted":
        links = {
            key: texts for options in LIKELY for key, texts in links_of(groups, **options).items()
        }
        rows = [[*key, *links[key]] for key in sorted(links)]
    else:
        of_peer = paraext.load_run(peer)
        systems = {
            "default": links_of(groups),
            peer.name: by_place(of_peer[group.name] for group in groups),
        }
        rows = [
            [system, *key, *links[key]]
            for system, links in systems.items()
            for key in rng.sample(sorted(links), SHEET)
        ]
    rows = rng.sample(rows, len(rows))
    for number, row in enumerate(rows):
        print(number, *(" ".join(text.split()) for text in row[-2:]), sep="\n  ")
    header = "system", "group", "doc_a", "sentence_a", "doc_b", "sentence_b", "label"
    linked.write_rows(
        labels_path(half), header[half == "fitted" :], ([*row[:-2], ""] for row in rows)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("half", choices=["fitted", "unseen"])
    parser.add_argument("peer", type=Path, nargs="?")
    arguments = parser.parse_args()
    draw(arguments.data, arguments.half, arguments.peer)
