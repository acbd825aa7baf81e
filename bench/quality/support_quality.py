"""A summary beside its story: whether a sentence's best partner supports it.

    python -m bench.quality.support_quality DATA FOLDER

That writes a blind sheet for each labelled story, and the rows of labels/stories-support.csv.
"""

import argparse
import random
from pathlib import Path

import paraext
from bench import linked

LABELS = linked.LABELS / "stories-support.csv"
STORIES, SENTENCES = 10, 15  # That are labelled, and of each one's summary.


def read_stories(data):
    """Read each story's sentences and its summary's, by the group's name."""
    corpus = paraext.read_corpus(data / "sentences/stories.jsonl")
    return {
        group.name: {document.name: document.sentences for document in group.documents}
        for group in corpus
    }


def draw(data, folder):
    """Write a sheet for each story: its numbered sentences, and some of its summary's."""
    stories = read_stories(data)
    long_enough = [name for name in stories if len(stories[name]["summary"]) >= SENTENCES]
    rng, rows = random.Random(0), []
    for name in rng.sample(long_enough, STORIES):
        source, summary = stories[name]["source"], stories[name]["summary"]
        lines = [f"[{k}] {' '.join(text.split())}" for k, text in enumerate(source)]
        for index in sorted(rng.sample(range(len(summary)), SENTENCES)):
            lines.append(f"ITEM {len(rows)}: {' '.join(summary[index].split())}")
            rows.append([name, index, ""])
        (folder / f"story-{len(rows) // SENTENCES}.txt").write_text("\n".join(lines) + "\n")
    linked.write_rows(LABELS, ["group", "sentence", "label"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    draw(arguments.data, arguments.folder)
