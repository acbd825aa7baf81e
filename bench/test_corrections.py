"""What a review gains, with gold labels for a reviewer, and what an update costs.

The reviewer checks the least sure tenth of a set's pairs. An error is a wrong pair or a missed one.
"""

from itertools import combinations

import numpy as np

from bench import corpora, processes
from bench.data import groups, records
from bench.segment_data import gold_pairs
from paraext.corrections import applying
from paraext.engine import group
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.model.documents import Document
from paraext.model.verdicts import PositionVerdicts


def reviewed(found, golds):
    """For each group's pairs with their scores, the verdicts."""
    scores = [score for own in found for score in own.values()]
    cut = np.quantile(scores, 0.1)
    return [
        {pair: pair in gold for pair, score in own.items() if score <= cut}
        for own, gold in zip(found, golds, strict=True)
    ]


def errors(found, golds):
    """The wrong pairs, and the missed ones."""
    both = [(set(own), gold) for own, gold in zip(found, golds, strict=True)]
    return np.sum([(len(own - gold), len(gold - own)) for own, gold in both], 0)


def scored(pairs, scores):
    return dict(zip(map(tuple, pairs.tolist()), scores.tolist(), strict=True))


def report(name, golds, first, exported, again, figure, note):
    before, alone, after = (errors(own, golds) for own in (first, exported, again))
    note(f"{name}, wrong and missed: {before} at first, {alone} exported, {after} run again")
    figure(f"{name}, errors fewer than in the export", alone.sum() - after.sum(), least=1)
    return 1 - after.sum() / before.sum()


def test_reviewing_segments(data, figure, note):
    matching = make_plan(Settings(preset="bitext"), "align").matching
    golds, compared = [], []
    for own in gold_pairs(data, "mac"):
        size = len(own.texts[0])
        golds.append({(a[0], a[-1] + 1, size + b[0], size + b[-1] + 1) for a, b in own.segments})
        compared.append(group.compare(matching, [*map(Document, "ab", own.texts)]))
    runs = [group.segment(matching, own) for own in compared]
    first, exported, again = [scored(*own) for own in runs], [], []
    for own, found, verdicts in zip(compared, runs, reviewed(first, golds), strict=True):
        placed = PositionVerdicts({}, verdicts)
        exported.append(scored(*applying.segments(found, own.batch.lengths, placed)))
        again.append(scored(*group.segment(matching, own._replace(placed=placed))))
    removed = report("mac", golds, first, exported, again, figure, note)
    figure("mac, the share of errors that a review removes", removed, least=0.35)


def gold_links(documents):
    """The right links, and the sentences that have labels, by their positions in the group."""
    events = [(k, own) for k, document in enumerate(documents) for own in document["events"]]
    known = {k: (doc, set(own)) for k, (doc, own) in enumerate(events) if own is not None}
    pairs = combinations(known.items(), 2)
    return {(i, j) for (i, a), (j, b) in pairs if a[0] != b[0] and a[1] & b[1]}, set(known)


def test_reviewing_links(data, figure, note):
    matching = make_plan(Settings(), "align").matching
    sets = list(groups(data / "sentences/fables.jsonl").values())
    golds, known = zip(*map(gold_links, sets), strict=True)
    compared = [
        group.compare(matching, [Document(own["doc"], own["sentences"]) for own in documents])
        for documents in sets
    ]

    def labelled(alignments):
        found = (scored(np.sort(own.pairs), own.scores) for own in alignments)
        return [
            {pair: score for pair, score in own.items() if among.issuperset(pair)}
            for own, among in zip(found, known, strict=True)
        ]

    first, exported, again = [group.match(matching, own) for own in compared], [], []
    for own, found, verdicts in zip(compared, first, reviewed(labelled(first), golds), strict=True):
        placed = PositionVerdicts(verdicts, {})
        exported.append(applying.links(found, own.batch.lengths, placed))
        again.append(group.match(matching, own._replace(placed=placed)))
    report("fables", golds, *map(labelled, (first, exported, again)), figure, note)


def test_an_update(data, tmp_path, figure, note):
    *most, last = records(data / "sentences/squality.jsonl")
    path = corpora.write(tmp_path / "corpus.jsonl", most)
    processes.paraext("extract", path, "-o", tmp_path / "updated")
    corpora.write(path, [*most, last])
    update = processes.paraext("extract", path, "-o", tmp_path / "updated", "--update")
    full = processes.paraext("extract", path, "-o", tmp_path / "full")
    note(f"squality: an update {update}, a full run {full}")
    for own in (tmp_path / "full").glob("*.json*"):
        assert own.read_bytes() == (tmp_path / "updated" / own.name).read_bytes()
    figure("an update, as a share of a full run", update.seconds / full.seconds, most=0.1)
