"""Piles of documents from the data folder. A record's `story` is the group that it belongs in."""

import random
from itertools import product

from bench import corpora
from bench.data import read_records

# The fables that are in several of the set's groups under different names.
SAME_FABLE = {
    "Sheet6": "assLionSkin",
    "Sheet8": "birdsBeastBat",
    "bundleSticks": "bundleStick",
    "foxLionn": "foxLion",
    "miceCouncil": "bellingCat",
    "wolfCranee": "wolfCrane",
    "wolfSheepClothing": "wolfSheepCloth",
}


def labelled_pile(data, name):
    """Read a set as a pile. A record's `given` is its group in the set.

    The sets cut some stories into several groups, as a film's recalls into FILM/0 and FILM/1.
    """
    pile = []
    for record in read_records(data / f"sentences/{name}.jsonl"):
        story = group = record["group"]
        if name == "fables":
            fable = group.partition("_")[0]
            story = SAME_FABLE.get(fable, fable)
        elif name.startswith("film"):
            story = group.partition("/")[0]
        doc = f"{group}/{record['doc']}"
        pile.append({"doc": doc, "given": group, "story": story, "sentences": record["sentences"]})
    return pile


def passages(data, name, start, stop, length, step):
    """Cut documents without a partner from a running text."""
    text = corpora.read_lines(data, name)[:stop]
    return [
        dict.fromkeys(["doc", "given", "story"], f"{name}/{k}")
        | {"sentences": text[k : k + length]}
        for k in range(start, len(text) - length, step)
    ]


def lone_piles(data):
    """Cut piles from the New Testament's letters and from news, in English and German."""
    letters = [passages(data, f"nt.{language}", 4800, 7800, 10, 40) for language in ("en", "de")]
    return letters + [
        passages(data, f"ntrex.{language}", 0, None, 8, 30) for language in ("en", "de")
    ]


def half(pile, parity):
    """Take every second story of a pile. Constants are chosen on those of parity 0."""
    stories = set(sorted({record["story"] for record in pile})[parity::2])
    return [record for record in pile if record["story"] in stories]


def synthetic(data, size):
    """Yield stories of one to eight tellings of about 20 sentences. One has a tenth of the pile.

    A story is five passages of debates, with names and rare words of its own, so that the
    vocabulary grows with the pile. A telling lacks a fifth of the sentences and of the words.
    """
    rng = random.Random(0)
    debates = list(dict.fromkeys(corpora.read_lines(data, "hansards.en")))
    debates = [line.split() for line in debates if line.count(" ") > 7]
    syllables = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
    story = count = 0
    while count < size:
        names = ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(12)]
        starts = (rng.randrange(len(debates) - 5) for _ in range(5))
        plot = [
            [rng.choice(names) if rng.random() < 0.05 else word for word in line]
            for start in starts
            for line in debates[start : start + 5]
        ]
        tellings = rng.choice([1, 1, 1, 1, 2, 2, 3, 4, 8]) if story else size // 10
        for telling in range(min(tellings, size - count)):
            lines = (line for line in plot if rng.random() > 0.2)
            sentences = [" ".join(word for word in line if rng.random() > 0.2) for line in lines]
            yield {"doc": f"{story}/{telling}", "story": story, "sentences": sentences}
        story += 1
        count += tellings
