"""Groups with gold links, and made-up variants of them, for fitting and scoring link weights."""

import random
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from bench import linked
from bench.corpora import read_lines
from bench.data import SENTENCE_SETS, read_groups
from paraext import read_corpus
from paraext.encoders.hub import DEFAULT_ENCODER
from paraext.encoders.static import StaticEncoder
from paraext.model.batches import Batch
from paraext.model.sentences import Sentence
from paraext.text.lexicon import STOP_WORDS

SUPPORT_LABELS = linked.LABELS / "stories-support.csv"
OUTLET_LABELS = linked.LABELS / "outlets-links-fitted.csv"
BOOK_PARTS = (3900, 3900), (1500, 3000), (700, 700)  # The verses of each side.


class Line(NamedTuple):
    """A sentence, and the events that it tells. They are None if it is not labelled."""

    text: str
    events: list | None


def gold_matrix(documents):
    """Tell which of a group's sentences, laid end to end, share an event."""
    holders = defaultdict(list)
    lines = list(chain.from_iterable(documents))
    for position, line in enumerate(lines):
        for event in line.events or ():
            holders[event].append(position)
    same = np.zeros((len(lines), len(lines)), bool)
    for positions in holders.values():
        same[np.ix_(positions, positions)] = True
    return same


def event_groups(data, name):
    """Read a set's groups, each as a list of documents that are lists of lines."""
    return [
        [list(map(Line, record["sentences"], record["events"])) for record in records]
        for records in read_groups(data / f"sentences/{name}.jsonl").values()
    ]


def unlabelled_groups(data, name):
    """Read a set's groups by name, with their documents by name. No line has an event yet."""
    return {
        group.name: {d.name: [Line(text, []) for text in d.sentences] for d in group.documents}
        for group in read_corpus(data / f"sentences/{name}.jsonl")
    }


def supported_stories(data):
    """Read the summaries whose supporting passages are labelled, each with its story."""
    stories, groups = unlabelled_groups(data, "stories"), {}
    for row in linked.read_rows(SUPPORT_LABELS):
        story, index = stories[row["group"]], int(row["sentence"])
        unlabelled = [Line(line.text, None) for line in story["summary"]]
        summary, source = groups.setdefault(row["group"], [unlabelled, story["source"]])
        summary[index] = Line(summary[index].text, [index])
        for passage in row["label"].split(";") if row["label"] != "none" else ():
            edges = list(map(int, passage.split("-")))
            for line in source[edges[0] : edges[-1] + 1]:
                line.events.append(index)
    return list(groups.values())


def labelled_outlets(data):
    """Read the articles whose likely links are labelled. Any other pair counts as no link."""
    outlets, rows = unlabelled_groups(data, "outlets"), linked.read_rows(OUTLET_LABELS)
    for event, row in enumerate(rows):
        for side in "ab" if row["label"] == "same" else ():
            outlets[row["group"]][row[f"doc_{side}"]][int(row[f"sentence_{side}"])].events.append(
                event
            )
    return [list(outlets[name].values()) for name in sorted({row["group"] for row in rows})]


def unlinked(document):
    return [Line(line.text, []) for line in document]


def in_twos(documents, rng):
    """Take the documents two at a time, whose weights would otherwise come from few sets."""
    return [documents[k : k + 2] for k in range(0, len(documents) - 1, 2)]


def reordered(documents, rng):
    """Move a sixth of the first document's sentences, or a third as one passage, or all."""
    lines, way = list(documents[0]), rng.choice(["some", "some", "passage", "all"])
    if way == "all":
        rng.shuffle(lines)
    elif way == "passage":
        cut = 2 * len(lines) // 3
        lines = lines[cut:] + lines[:cut]
    for _ in range(len(lines) // 6 + 1 if way == "some" else 0):
        lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
    return [[lines, *documents[1 : rng.choice([2, 4])]]]


def excerpts(documents, rng):
    """Cut out the sentences of one to four events in a row, from two or three documents."""
    events = list(dict.fromkeys(event for line in documents[0] for event in line.events or ()))
    groups = []
    for size in 1, 2, 3, 4:
        first = rng.randrange(max(len(events) - size, 1))
        chosen = set(events[first : first + size])
        parts = [
            [line for line in document if chosen & {*(line.events or ())}] for document in documents
        ]
        groups.append([part for part in parts if part][: rng.choice([2, 2, 3])])
    return [group for group in groups if len(group) > 1]


def lightly_edited(line, rng, rate):
    words = [word for word in line.text.split() if rng.random() > rate]
    return line._replace(text=" ".join(words) or line.text)


def revised(document, other, rng):
    """Pair a stretch of a document with a copy that loses words and sentences, and gains some."""
    stretch = document[: rng.choice([1, 2, 3, 6, 12, None])]
    old = [Line(line.text, [k]) for k, line in enumerate(stretch)]
    rate = rng.choice([0, 0.1, 0.25])
    new = [lightly_edited(line, rng, rate) for line in old if rng.random() > 0.1] or list(old)
    for line in unlinked(other)[: len(old) // 6]:
        new.insert(rng.randrange(len(new)), line)
    return rng.choice([[new, old], *reordered([new, old], rng)])


def revised_briefly(document, other, rng):
    """Do the same with sentences of a few words, as people write to try a tool."""
    document, other = (
        [Line(" ".join(line.text.split()[: rng.randint(3, 8)]) + ".", []) for line in lines[:5]]
        for lines in (document, other)
    )
    old = [Line(line.text, [k]) for k, line in enumerate(document[: rng.randint(1, 4)])]
    new = [lightly_edited(line, rng, rng.choice([0, 0.3, 0.4])) for line in old]
    for lines in rng.sample([old, new], rng.randint(0, 2)):
        lines.insert(rng.randint(0, len(lines)), rng.choice([other.pop(), Line("", [])]))
    return [old, new]


def near_synonyms(documents):
    """Find for each content word the most alike of the others that has another stem."""
    sentences = (Sentence(line.text) for line in chain.from_iterable(documents))
    stems = {
        word: stem
        for sentence in sentences
        for word, stem, has_content in zip(
            sentence.words, sentence.stems, sentence.content, strict=True
        )
        if has_content and word.isalpha() and word.islower()
    }
    words = sorted(stems)
    batch = Batch.of(list(map(Sentence, words)))
    vectors = StaticEncoder(DEFAULT_ENCODER).encode(batch, words=False).sentences
    openings = np.array([stems[word][:3] for word in words])
    nearest = (vectors @ vectors.T * (openings[:, None] != openings)).argmax(1)
    return {word: words[k] for word, k in zip(words, nearest, strict=True)}


def reworded(documents, synonyms):
    """Replace the last document's words by their synonyms, and leave out its names."""

    def replaced(word):
        is_name = word.istitle() and word.lower() not in STOP_WORDS
        return "" if is_name else synonyms.get(word.rstrip(",."), word)

    lines = [
        line._replace(text=" ".join(map(replaced, line.text.split()))) for line in documents[-1]
    ]
    return [*documents[:-1], lines]


def with_quotation(document, other, rng):
    """Put one long sentence of a document into an unrelated one."""
    document, other = unlinked(document), unlinked(other)
    index = rng.choice([k for k, line in enumerate(document) if len(line.text.split()) > 7])
    document[index].events.append(0)
    other.insert(rng.randrange(len(other)), lightly_edited(document[index], rng, 0.04))
    return [document, other]


def mismatched(groups):
    """Deal each group's documents out to others, so that nothing in a group is a link."""
    offset = max(len(groups) // 5, 1)
    dealt = []
    for k, documents in enumerate(groups):
        sources = (groups[k - d * offset] for d in range(min(len(documents), 2 + k % 3)))
        dealt.append([unlinked(source[d % len(source)]) for d, source in enumerate(sources)])
    return dealt


def verse_pairs(data, half):
    """Pair parts of two translations, a verse to a line: with a gap, and with a half moved."""
    first, second = (read_lines(data, name) for name in ("nt.en", "nt.en2"))
    groups, start = [], half * len(first) // 2
    for size, other_size in BOOK_PARTS:
        a, b = (
            [Line(book[k], [k]) for k in range(start, start + length)]
            for book, length in ((first, size), (second, other_size))
        )
        del a[size // 3 : size // 3 + size // 10]
        groups += [[a, b], [a[size // 2 :] + a[: size // 2], b]]
    return groups


def halves(data):
    """Key each half of each set, and its variants, by (half, set, variant)."""
    sets = {name: event_groups(data, name) for name in (*SENTENCE_SETS, "news")}
    sets |= {"stories": supported_stories(data), "outlets": labelled_outlets(data)}
    summaries = [
        [unlinked(map(Line, d.sentences, d.sentences)) for d in group.documents]
        for group in linked.stories(data, fitted=True)
    ]
    variants = {
        in_twos: [*SENTENCE_SETS[1:], "outlets"],
        reordered: ["fables", "bible", "news", "outlets"],
        excerpts: ["fables", "bible"],
    }
    synonyms = near_synonyms(chain.from_iterable(summaries))
    samples = {}
    for half in 0, 1:
        rng = random.Random(half)
        of_half = {(name, "plain"): groups[half::2] for name, groups in sets.items()}
        for vary, names in variants.items():
            for name in names:
                varied = (vary(documents, rng) for documents in of_half[name, "plain"])
                of_half[name, vary.__name__] = list(chain.from_iterable(varied))
        plots = summaries[half::2]
        for name in "fables", "news", "outlets", "stories":
            of_half[name, "mismatched"] = mismatched(of_half[name, "plain"])
        of_half["plots", "mismatched"] = mismatched(plots)
        of_half["excerpts", "mismatched"] = mismatched(
            of_half["fables", "excerpts"] + of_half["bible", "excerpts"]
        )
        for vary in revised, revised_briefly, with_quotation:
            of_half["plots", vary.__name__] = [
                vary(document, plots[k - 1][0], rng)
                for k, plot in enumerate(plots)
                for document in plot
            ]
        brief = of_half["plots", "revised_briefly"]
        of_half["plots", "reworded"] = [reworded(documents, synonyms) for documents in brief]
        of_half["brief plots", "mismatched"] = mismatched(brief)
        of_half["bible", "verses"] = verse_pairs(data, half)
        samples |= {(half, *key): groups for key, groups in of_half.items()}
    return samples
