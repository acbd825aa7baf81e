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
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def stories(data, *, fitted):
    """A third of squality's stories are for fitting, and the rest for judging."""
    names = set((LABELS / "squality-stories.txt").read_text().split())
    groups = read_corpus(data / "sentences/squality.jsonl")
    return [own for own in groups if (own.name in names) == fitted]


def half(data, name, *, fitted):
    groups = list(read_corpus(data / f"sentences/{name}.jsonl"))[not fitted :: 2]
    return [Group(g.name, [d for d in g.documents if d.name != UNLICENSED]) for g in groups]


def plan_for(command="extract", **options):
    """Plan a command without loading its judge, which may be yet to be fitted."""
    return replace(make_plan(Settings(**options), command), judging=None)


def with_words(plan, linked):
    """For each linked group: its name, its fertile links with their words, and their scores."""
    if plan.words.trains:
        pairs = (pair for own in linked for pair in own.pairs)
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    for result, pairs, origins, scores, *_ in linked:
        kept = [k for k, pair in enumerate(pairs) if not analysis.barren(pair)]
        found = analysis.worded(plan, [pairs[k] for k in kept], [origins[k] for k in kept])
        yield result.group, found, None if scores is None else scores[kept]


def of_groups(plan, groups):
    return list(with_words(plan, [group.link(plan, own) for own in groups]))


def of_pairs(plan, pairs):
    """Align the words of pairs that have nothing to do with each other.

    Returns the aligned pairs and their indices. Where fragments are to be cut, a pair that can
    give none is left out.
    """
    if plan.cutting:
        pairs = analysis.analysed(plan.cutting, [[s] for pair in pairs for s in pair], pairs)
    if plan.words.trains:
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    kept = [k for k, pair in enumerate(pairs) if not (plan.cutting and analysis.barren(pair))]
    found = [analysis.worded(plan, [pairs[k]], [(("a", k), ("b", k))])[0] for k in kept]
    return AlignedPairs(found), kept


def pairs_in(path):
    return [own.pair for own in read_pairs(path, "utf-8")]
