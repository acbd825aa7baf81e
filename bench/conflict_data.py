"""Real paraphrases to plant conflicts in, and which of them may be fitted on."""

import random
from typing import NamedTuple

import paraext
from bench import linked, planting
from bench.data import bracketed, read_records
from paraext.engine.word_steps import aligned_pairs
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_parser import load_english_parser
from paraext.text.wording import wording

BATCH = 500
# Linked sentences of news count as paraphrases where their wording differs by no more.
NEWS_WORDING = 0.6


class TextPair(NamedTuple):
    """Two texts, and the characters of each that are compared, if not all."""

    a: str
    b: str
    spans: tuple[int, int, int, int] | None = None


def given_pairs(data, name, part):
    """Read a slice of one of the sets of paraphrases in data/words."""
    records = read_records(data / f"words/{name}.jsonl")[part]
    return [TextPair(" ".join(record["a"]), " ".join(record["b"])) for record in records]


def link_texts(groups, **options):
    """Link the sentences of groups, and list each link's two texts."""
    results = paraext.Pipeline(**options).align_groups(groups)
    links = (link for result in results for link in result.links)
    return [TextPair(link.a.text, link.b.text) for link in links if link.a.text != link.b.text]


def close_pairs(pairs):
    """Keep the pairs that share much of their wording."""
    return [
        pair
        for pair in pairs
        if wording(Sentence(pair.a).words, Sentence(pair.b).words) <= NEWS_WORDING
    ]


def aligned_batches(pairs):
    """Align the words of pairs, a batch at a time, as `relate` does."""
    plan = linked.plan_for("relate")
    for start in range(0, len(pairs), BATCH):
        batch = [(Sentence(pair.a), Sentence(pair.b)) for pair in pairs[start : start + BATCH]]
        yield aligned_pairs(plan, batch, [(("a", 0), ("b", 0))] * len(batch))


def sites_of(pairs, *, linked_only, vocabulary=None):
    """Make a site for edits of each pair's second text, which spaCy parses.

    `linked_only` is for pairs in which either side may say more: only linked words are edited.
    """
    aligned = [pair for batch in aligned_batches(pairs) for pair in batch]
    sentences = [Sentence(pair.b) for pair in pairs]
    sentences = list(map(Sentence.with_parse, sentences, load_english_parser()(sentences)))
    vocabulary = vocabulary or planting.Vocabulary(sentences)
    rng = random.Random(0)
    sites = []
    for pair, sentence, (other, _, links, _) in zip(pairs, sentences, aligned, strict=True):
        words = (
            sorted(set(links.pairs[:, 1].tolist())) if linked_only else range(len(sentence.words))
        )
        start, end = pair.spans[2:] if pair.spans else (0, len(pair.b))
        words = [word for word in words if start <= sentence.spans[word][0] < end]
        sites.append(planting.Site(sentence, words, Sentence(other.text), vocabulary, rng))
    return sites


def print_conflict(number, pair, characters):
    """Print an item of a blind sheet: two texts, with a span marked in each."""
    print(number)
    print(" ", bracketed(pair.a, *characters[:2]))
    print(" ", bracketed(pair.b, *characters[2:]))
