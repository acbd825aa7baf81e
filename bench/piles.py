"""Piles of documents from the data folder. A record's `story` is the group that it belongs in."""

import random
from itertools import product

from bench import corpora
from bench.data import records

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


def labelled(data, name):
    """The sets cut some stories into several groups, as a film's recalls into FILM/0 and FILM/1."""
    pile = []
    for record in records(data / f"sentences/{name}.jsonl"):
        story = group = record["group"]
        if name == "fables":
            story = SAME_FABLE.get(fable := group.partition("_")[0], fable)
        elif name.startswith("film"):
            story = group.partition("/")[0]
        doc = f"{group}/{record['doc']}"
        pile.append({"doc": doc, "given": group, "story": story, "sentences": record["sentences"]})
    return pile


def passages(data, name, start, stop, length, step):
    """Documents without a partner, from a running text."""
    text = corpora.lines(data, name)[:stop]
    return [
        dict.fromkeys(["doc", "given", "story"], f"{name}/{k}")
        | {"sentences": text[k : k + length]}
        for k in range(start, len(text) - length, step)
    ]


def lone(data):
    """From the letters of the New Testament and from news, in English and German."""
    letters = [passages(data, f"nt.{own}", 4800, 7800, 10, 40) for own in ("en", "de")]
    return letters + [passages(data, f"ntrex.{own}", 0, None, 8, 30) for own in ("en", "de")]


def half(pile, which):
    """Constants are chosen on half 0 of the stories."""
    stories = set(sorted({record["story"] for record in pile})[which::2])
    return [record for record in pile if record["story"] in stories]


def synthetic(data, size):
    """Stories of one to eight tellings, of about 20 sentences, and a tenth of the pile on one.

    A story is five passages of debates, with names and rare words of its own, so that the
    vocabulary grows with the pile. A telling lacks a fifth of the sentences and of the words.
    """
    rng, debates = random.Random(0), list(dict.fromkeys(corpora.lines(data, "hansards.en")))
    debates = [line.split() for line in debates if line.count(" ") > 7]
    syllables = ["".join(own) for own in product("bdfgklmnprstvz", "aeiou")]
    story = made = 0
    while made < size:
        names = ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(12)]
        starts = (rng.randrange(len(debates) - 5) for _ in range(5))
        plot = [
            [rng.choice(names) if rng.random() < 0.05 else word for word in line]
            for start in starts
            for line in debates[start : start + 5]
        ]
        tellings = rng.choice([1, 1, 1, 1, 2, 2, 3, 4, 8]) if story else size // 10
        for telling in range(min(tellings, size - made)):
            kept = (line for line in plot if rng.random() > 0.2)
            told = [" ".join(word for word in line if rng.random() > 0.2) for line in kept]
            yield {"doc": f"{story}/{telling}", "story": story, "sentences": told}
        story, made = story + 1, made + tellings
