"""A summary beside its source: whether a sentence's best partner supports it, and its coverage.

    python -m bench.quality.support_quality DATA FOLDER

That writes a blind sheet for each labelled story, and the rows of labels/stories-support.csv.
"""

import argparse
import random
from collections import Counter
from math import log
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import paraext
from bench import linked
from bench.data import print_table
from bench.fitting.fit_links import encode_all
from bench.link_data import SUPPORT_LABELS, event_groups, supported_stories, unlabelled_groups
from paraext.model.sentences import Sentence

STORIES, SENTENCES = 10, 15  # That are labelled, and of each one's summary.
PLANTED = 5  # Sentences of another story's summary, in each.
SATURATION, BY_LENGTH = 1.5, 0.75  # BM25's k1 and b.


def by_paraext(summary, source):
    coverage = paraext.align({"summary": summary, "source": source}, coverage=True).coverage
    partners = (record.partners for record in coverage if record.doc == "summary")
    return [best[0].sentence if best else 0 for best in partners]


def by_tf_idf(summary, source):
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(summary + source)
    return (vectors[: len(summary)] @ vectors[len(summary) :].T).toarray().argmax(1)


def by_bm25(summary, source):
    """Rank by the stems of content words."""
    queries, bags = (
        [Counter(np.compress(s.content, s.stems).tolist()) for s in map(Sentence, texts)]
        for texts in (summary, source)
    )
    holders = Counter(stem for bag in bags for stem in bag)
    mean_length = fmean(bag.total() for bag in bags)

    def score(query, bag):
        damping = SATURATION * (1 - BY_LENGTH + BY_LENGTH * bag.total() / mean_length)
        rarity = {
            stem: log(1 + (len(bags) - holders[stem] + 0.5) / (holders[stem] + 0.5))
            for stem in query & bag
        }
        return sum(weight * bag[stem] / (bag[stem] + damping) for stem, weight in rarity.items())

    return [np.argmax([score(query, bag) for bag in bags]) for query in queries]


def by_minilm(summary, source):
    vectors = encode_all("vec", summary + source)
    a, b = (np.array([vectors[text] for text in texts]) for texts in (summary, source))
    return (a @ b.T).argmax(1)


SYSTEMS = {"paraext": by_paraext, "tf-idf": by_tf_idf, "BM25": by_bm25, "MiniLM": by_minilm}


def best_partner_share(groups, system):
    """Find the share of the supported summary sentences whose best partner supports them."""
    hits = []
    for summary, source in groups:
        told = {event for line in source for event in line.events or ()}
        best = system(*([line.text for line in lines] for lines in (summary, source)))
        for line, partner in zip(summary, best, strict=True):
            if not told.isdisjoint(line.events or ()):
                hits.append(not set(line.events).isdisjoint(source[partner].events or ()))
    return fmean(hits)


def planted_auc(data):
    """Tell by `covered` a summary's own sentences from another's, in the unlabelled stories."""
    labelled = {row["group"] for row in linked.read_rows(SUPPORT_LABELS)}
    stories = [
        story for name, story in unlabelled_groups(data, "stories").items() if name not in labelled
    ]
    rng, is_own, covered = random.Random(0), [], []
    for k, story in enumerate(stories):
        summary = [line.text for line in story["summary"]]
        planted = [line.text for line in rng.sample(stories[k - 1]["summary"], PLANTED)]
        for text in planted:
            summary.insert(rng.randrange(len(summary)), text)
        documents = {"summary": summary, "source": [line.text for line in story["source"]]}
        records = [
            r for r in paraext.align(documents, coverage=True).coverage if r.doc == "summary"
        ]
        is_own += [record.text not in planted for record in records]
        covered += [record.covered for record in records]
    return roc_auc_score(is_own, covered)


def print_support(data):
    sets = supported_stories(data)[1::2], event_groups(data, "news")
    rows = (
        [name, *(best_partner_share(groups, system) for groups in sets)]
        for name, system in SYSTEMS.items()
    )
    print_table("The best partner is right", ["system", "unseen stories", "news, fitted on"], rows)
    print(f"Planted sentences, AUC: {planted_auc(data):.3f}")


def draw(data, folder):
    """Write a sheet for each story: its numbered sentences, and some of its summary's."""
    stories = unlabelled_groups(data, "stories")
    long_enough = [name for name in stories if len(stories[name]["summary"]) >= SENTENCES]
    rng, rows = random.Random(0), []
    for name in rng.sample(long_enough, STORIES):
        source, summary = stories[name]["source"], stories[name]["summary"]
        lines = [f"[{k}] {' '.join(line.text.split())}" for k, line in enumerate(source)]
        for index in sorted(rng.sample(range(len(summary)), SENTENCES)):
            lines.append(f"ITEM {len(rows)}: {' '.join(summary[index].text.split())}")
            rows.append([name, index, ""])
        (folder / f"story-{len(rows) // SENTENCES}.txt").write_text("\n".join(lines) + "\n")
    linked.write_rows(SUPPORT_LABELS, ["group", "sentence", "label"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    draw(arguments.data, arguments.folder)
