"""The corpora that rewordings are fitted and judged on, and the sheets that a labeller sees."""

import hashlib
from collections import defaultdict
from itertools import islice

from bench.corpora import read_lines
from bench.linked import stories
from paraext import Pipeline
from paraext.rewordings.counting import count_places, pooled
from paraext.rewordings.lexicon import known_places, links_of

ACTS = 3717  # The first verse after the Gospels. `bible` has two of those.
VERSES = 50  # In a group.
GOSPELS, AFTER_THE_GOSPELS = range(0, ACTS - VERSES, VERSES), range(ACTS, 7830, VERSES)
WINDOW = 45  # Characters on each side of a phrase.


def testament(data, starts, versions=("en", "en2", "en3")):
    """Make groups of the New Testament's translations, from each of these verses."""
    verses = {name: read_lines(data, f"nt.{name}") for name in versions}
    return {
        str(start): {name: lines[start : start + VERSES] for name, lines in verses.items()}
        for start in starts
    }


def fitted_corpora(data):
    """Align the corpora that may be fitted on. Returns each one's results, by its name."""
    corpora = {
        "testament": testament(data, AFTER_THE_GOSPELS),
        "stories": stories(data, fitted=True),
    }
    return {name: list(Pipeline().align_groups(groups)) for name, groups in corpora.items()}


def recurring(results):
    """List the counts of all pairs of phrases that recur, whatever their scores."""
    return list(pooled(count_places(links_of(result)) for result in results))


def key_of(a, b):
    """Name two phrases without quoting them."""
    return hashlib.sha256(f"{a}\n{b}".encode()).hexdigest()[:12]


def examples_of(results, pairs):
    """Find the places of these pairs of phrases, each as two (text, start, end)."""
    examples = defaultdict(list)
    partners = defaultdict(dict)
    for a, b in pairs:
        partners[a][b] = partners[b][a] = 1
    for result in results:
        for (phrases, _, (link, stretch)), *_ in known_places(result, partners):
            sides = (link.a, stretch.a), (link.b, stretch.b)
            spans = [(x.sentence.text, *x.sentence.offsets(*x.tokens(at))) for x, at in sides]
            examples[phrases].append((stretch.context, spans))
    return {
        phrases: [spans for _, spans in sorted(places, key=lambda place: -place[0])]
        for phrases, places in examples.items()
    }


def print_item(number, a, b, examples):
    """Print an entry of a sheet: two phrases, and three examples of them in their contexts."""
    print(f"{number}. {a} / {b}")
    for sides in islice(examples, 3):
        windows = (
            f"{text[max(start - WINDOW, 0) : start]}[[{text[start:end]}]]{text[end:][:WINDOW]}"
            for text, start, end in sides
        )
        print("  ", " || ".join(" ".join(window.split()) for window in windows))
