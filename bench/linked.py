"""The data's linked sentences, as the meaning check meets them, and which may be fitted on."""

import csv
from dataclasses import replace
from pathlib import Path

from paraext import read_corpus
from paraext.engine.group import process_sentences
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.syntax_steps import LinkedText, parse, resolve_pronouns
from paraext.engine.word_steps import align_words, aligned_pairs, needs_word_links
from paraext.inputs.pairs import read_pairs
from paraext.model.documents import Group
from paraext.words.aligned import AlignedPairs
from paraext.words.training import train

LABELS = Path(__file__).with_name("labels")
UNLICENSED = "Weymouth"


def read_rows(path):
    """Read a CSV file, as a dictionary for each row."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, header, rows):
    """Write a CSV file."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def stories(data, *, fitted):
    """Read the third of squality's stories that is for fitting, or else the held-out rest."""
    names = set((LABELS / "squality-stories.txt").read_text().split())
    groups = read_corpus(data / "sentences/squality.jsonl")
    return [story for story in groups if (story.name in names) == fitted]


def half(data, name, *, fitted):
    """Read every second group of a set, for fitting or held out, without unlicensed documents."""
    start = 0 if fitted else 1
    groups = list(read_corpus(data / f"sentences/{name}.jsonl"))[start::2]
    return [
        Group(group.name, [d for d in group.documents if d.name != UNLICENSED]) for group in groups
    ]


def plan_for(command="extract", **options):
    """Plan a command without loading its judge, which may be yet to be fitted."""
    return replace(make_plan(Settings(**options), command), meaning=None)


def align_linked_groups(plan, linked_groups):
    """Align the words of the links that can give fragments.

    Yields, for each group: its name, those links' aligned pairs, and their scores.
    """
    if plan.words.needs_training:
        pairs = (pair for linked in linked_groups for pair in linked.pairs)
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    for linked in linked_groups:
        words = align_words(plan, linked.pairs, linked.link_origins)
        yield linked.name, words.aligned, linked.alignment.scores[words.indices]


def align_groups(plan, groups):
    """Link each group's sentences and align their words. See `align_linked_groups`."""
    return list(align_linked_groups(plan, [process_sentences(plan, group) for group in groups]))


def align_pairs(plan, pairs):
    """Align the words of pairs that have nothing to do with each other.

    Returns the aligned pairs and their indices. Where fragments are to be cut, a pair that can
    give none is left out.
    """
    if plan.fragments:
        text = LinkedText([[sentence] for pair in pairs for sentence in pair], pairs)
        pairs = resolve_pronouns(plan.fragments.syntax, parse(plan.fragments, text)).pairs
    if plan.words.needs_training:
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    indices = [k for k, pair in enumerate(pairs) if not plan.fragments or needs_word_links(pair)]
    aligned = [aligned_pairs(plan, [pairs[k]], [(("a", k), ("b", k))])[0] for k in indices]
    return AlignedPairs(aligned), indices


def read_sentence_pairs(path):
    """Read a file of pairs, each as two sentences."""
    return [named_pair.pair for named_pair in read_pairs(path, "utf-8")]
