"""Corpora of any size, built from the data folder."""

import json
import random

from bench.data import groups


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def recaps(data, count, documents=8, length=92):
    """Groups that each retell a few stories in a row.

    For each story a document takes one writer's summary, less a tenth of its sentences.
    """
    stories = list(groups(data / "sentences/squality.jsonl").values())
    rng = random.Random(0)
    for group in range(count):
        plot = rng.sample(stories, len(stories))
        for document in range(documents):
            sentences = []
            for story in plot:
                sentences += [s for s in rng.choice(story)["sentences"] if rng.random() > 0.1]
                if len(sentences) >= length:
                    break
            yield {"group": str(group), "doc": str(document), "sentences": sentences[:length]}


def books(data, length):
    """Two translations of the New Testament, with a tenth cut out of the second.

    Past its end both go on with parliamentary debates, the second less a fifth of its words.
    Returns the two lists of sentences, and for each sentence of the second its true partner.
    """

    def lines(name):
        return (data / "pivot" / name).read_text(encoding="utf-8").split("\n")[:-1]

    rng = random.Random(0)
    debates = [line for line in dict.fromkeys(lines("hansards.en")) if line.count(" ") > 7]
    thinned = [" ".join(w for w in line.split() if rng.random() > 0.2) for line in debates]
    first, second = lines("nt.en") + debates, lines("nt.en2") + thinned
    kept = [k for k in range(length) if not 0.3 * length <= k < 0.4 * length]
    return first[:length], [second[k] for k in kept], kept
