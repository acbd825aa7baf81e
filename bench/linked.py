"""The data's linked sentences, as the meaning check meets them, and which may be fitted on."""

import csv
from dataclasses import replace
from pathlib import Path

from paraext import read_corpus
from paraext.engine import analysis, group
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.inputs.pairs import read_pairs
from paraext.model.documents import Group
from paraext.words.aligned import AlignedPairs
from paraext.words.training import train

LABELS = Path(__file__).with_name("labels")
UNLICENSED = "Weymouth"


def rows_of(path):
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
    return [Group(g.name, [d for d in g.documents if d.name != UNLICENSED]) for g in groups]


def plan_for(command="extract", **options):
    """Plan a command without loading its judge, which may be yet to be fitted."""
    return replace(make_plan(Settings(**options), command), judging=None)


def align_linked_groups(plan, linked_groups):
    """Align the words of the links that can give fragments.

    Yields, for each group: its name, those links' aligned pairs, and their scores.
    """
    if plan.words.trains:
        pairs = (pair for linked in linked_groups for pair in linked.pairs)
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    for linked in linked_groups:
        indices = [k for k, pair in enumerate(linked.pairs) if not analysis.barren(pair)]
        pairs = [linked.pairs[k] for k in indices]
        aligned = analysis.worded(plan, pairs, [linked.origins[k] for k in indices])
        scores = None if linked.scores is None else linked.scores[indices]
        yield linked.result.group, aligned, scores


def align_groups(plan, groups):
    """Link each group's sentences and align their words. See `align_linked_groups`."""
    return list(align_linked_groups(plan, [group.link(plan, documents) for documents in groups]))


def align_pairs(plan, pairs):
    """Align the words of pairs that have nothing to do with each other.

    Returns the aligned pairs and their indices. Where fragments are to be cut, a pair that can
    give none is left out.
    """
    if plan.cutting:
        pairs = analysis.analysed(plan.cutting, [[s] for pair in pairs for s in pair], pairs)
    if plan.words.trains:
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    indices = [k for k, pair in enumerate(pairs) if not (plan.cutting and analysis.barren(pair))]
    aligned = [analysis.worded(plan, [pairs[k]], [(("a", k), ("b", k))])[0] for k in indices]
    return AlignedPairs(aligned), indices


def read_sentence_pairs(path):
    """Read a file of pairs, each as two sentences."""
    return [named_pair.pair for named_pair in read_pairs(path, "utf-8")]
