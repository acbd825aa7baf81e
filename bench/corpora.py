"""Corpora of any size, built from the data folder."""

import json
import random

from bench.data import read_groups, read_records


def write(path, records):
    """Write records as JSON Lines, and return the path."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def recaps(data, count, documents=8, length=92):
    """Yield the records of `count` groups that each retell a few stories in a row.

    For each story a document takes one writer's summary, less a tenth of its sentences.
    """
    stories = list(read_groups(data / "sentences/squality.jsonl").values())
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


def read_lines(data, name):
    """Read one side of a parallel text in the data's `pivot` folder."""
    return (data / "pivot" / name).read_text(encoding="utf-8").split("\n")[:-1]


def distinct_corpus(data, size):
    """Make records with `size` sentences, none of them in two groups, so that no cache can help.

    The data has only some 30,000 retold sentences: plot summaries, and translations of the New
    Testament by 50 verses. The rest are passages of debates, each beside a copy that lacks a fifth
    of its words.
    """
    rng = random.Random(0)
    corpus = []
    for records in read_groups(data / "sentences/squality.jsonl").values():
        corpus.append([record["sentences"] for record in records])
    versions = [read_lines(data, f"nt.{name}") for name in ("en", "en2", "en3")]
    for k in range(0, len(versions[0]), 50):
        corpus.append([verses[k : k + 50] for verses in versions])
    debates = (
        read_lines(data, "europarl.en")
        + read_lines(data, "ntrex.en")
        + read_lines(data, "hansards.en")
    )
    debates = [line for line in dict.fromkeys(debates) if line.count(" ") > 7]
    missing = size - sum(len(document) for group in corpus for document in group)
    for k in range(0, missing // 2, 50):
        passage = debates[k : k + 50]
        copy = [" ".join(word for word in line.split() if rng.random() > 0.2) for line in passage]
        corpus.append([passage, copy])
    return [
        {"group": str(group), "doc": str(doc), "sentences": sentences}
        for group, documents in enumerate(corpus)
        for doc, sentences in enumerate(documents)
    ]


def books(data, length=None):
    """Read two translations of the New Testament, by verse, and cut a tenth out of the second.

    Returns the two lists of sentences, and for each sentence of the second its true partner.
    """
    first, second = (read_lines(data, name)[:length] for name in ("nt.en", "nt.en2"))
    partners = [k for k in range(len(first)) if not 0.3 <= k / len(first) < 0.4]
    return first, [second[k] for k in partners], partners


def real_corpus(data):
    """Make records of the English sets that have long documents, and of three New Testaments.

    That is some 50,000 sentences in 500 groups, and none is made up.
    """
    records = [
        {
            "group": f"{name} {record['group']}",
            "doc": record["doc"],
            "sentences": record["sentences"],
        }
        for name in ("squality", "bible", "fables", "outlets", "news")
        for record in read_records(data / f"sentences/{name}.jsonl")
    ]
    for name in "en", "en2", "en3":
        verses = read_lines(data, f"nt.{name}")
        for k in range(0, len(verses), 50):
            records.append({"group": f"nt {k}", "doc": name, "sentences": verses[k : k + 50]})
    return records
