"""Links between news articles: whether their sentences tell the same fact.

    python -m bench.quality.outlet_quality DATA fitted > sheet.txt
    python -m bench.quality.outlet_quality DATA unseen > sheet.txt

That draws a blind sheet, and writes its rows to labels/outlets-links-fitted.csv or -unseen.csv.
The first has all likely pairs of the groups that are fitted on, and the second 100 default links
of the others.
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
    results = paraext.Pipeline(**options).align_groups(groups)
    return {
        (link.group, link.a.doc, link.a.sentence, link.b.doc, link.b.sentence): (
            link.a.text,
            link.b.text,
        )
        for result in results
        for link in result.links
    }


def draw(data, half):
    """Print a shuffled sheet with no scores, and write its rows."""
    groups = linked.half(data, "outlets", fitted=half == "fitted")
    links = {}
    for options in LIKELY if half == "fitted" else [{}]:
        links |= links_of(groups, **options)
    keys = random.Random(0).sample(sorted(links), len(links) if half == "fitted" else SHEET)
    for number, key in enumerate(keys):
        print(number, *(" ".join(text.split()) for text in links[key]), sep="\n  ")
    header = "group", "doc_a", "sentence_a", "doc_b", "sentence_b", "label"
    linked.write_rows(labels_path(half), header, ([*key, ""] for key in keys))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("half", choices=["fitted", "unseen"])
    arguments = parser.parse_args()
    draw(arguments.data, arguments.half)
