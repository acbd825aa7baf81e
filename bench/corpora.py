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


def lines(data, name):
    return (data / "pivot" / name).read_text(encoding="utf-8").split("\n")[:-1]


def distinct(data, size):
    """So many sentences, of which none is in two groups, so that no cache of sentences can help.

    The data has only some 30,000 retold sentences: plot summaries, and translations of the New
    Testament by 50 verses. The rest are passages of debates, each beside a copy that lacks a fifth
    of its words.
    """
    rng, told = random.Random(0), []
    for records in groups(data / "sentences/squality.jsonl").values():
        told.append([record["sentences"] for record in records])
    versions = [lines(data, f"nt.{name}") for name in ("en", "en2", "en3")]
    told += ([own[k : k + 50] for own in versions] for k in range(0, len(versions[0]), 50))
    debates = lines(data, "europarl.en") + lines(data, "ntrex.en") + lines(data, "hansards.en")
    debates = [line for line in dict.fromkeys(debates) if line.count(" ") > 7]
    for k in range(0, (size - sum(len(own) for group in told for own in group)) // 2, 50):
        passage = debates[k : k + 50]
        told.append(
            [passage, [" ".join(w for w in s.split() if rng.random() > 0.2) for s in passage]]
        )
    return [
        {"group": str(group), "doc": str(doc), "sentences": sentences}
        for group, documents in enumerate(told)
        for doc, sentences in enumerate(documents)
    ]


def books(data, length=None):
    """Two translations of the New Testament, by verse, with a tenth cut out of the second.

    Returns the two lists of sentences, and for each sentence of the second its true partner.
    """
    first, second = (lines(data, name)[:length] for name in ("nt.en", "nt.en2"))
    kept = [k for k in range(len(first)) if not 0.3 <= k / len(first) < 0.4]
    return first, [second[k] for k in kept], kept
