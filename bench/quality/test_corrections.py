"""What a review gains, with gold labels for a reviewer, and what an update costs.

The reviewer checks the least sure tenth of a set's pairs. An error is a wrong pair or a missed one.
"""

from functools import partial
from itertools import combinations

import numpy as np
import pytest

from bench import corpora, processes
from bench.data import read_groups, read_records
from bench.segment_data import gold_pairs
from paraext.corrections import applying
from paraext.engine.planning import make_plan
from paraext.engine.sentence_steps import align_sentences, encode
from paraext.engine.settings import Settings
from paraext.model.documents import Document
from paraext.model.verdicts import PositionVerdicts


def review(predicted, golds):
    """Give verdicts by the gold on the least sure tenth of all the groups' scored pairs."""
    scores = [score for of_group in predicted for score in of_group.values()]
    cut = np.quantile(scores, 0.1)
    return [
        {pair: pair in gold for pair, score in of_group.items() if score <= cut}
        for of_group, gold in zip(predicted, golds, strict=True)
    ]


def count_errors(predicted, golds):
    """Count the wrong pairs, and the missed ones."""
    both = [(set(pairs), gold) for pairs, gold in zip(predicted, golds, strict=True)]
    return np.sum([(len(pairs - gold), len(gold - pairs)) for pairs, gold in both], 0)


def scores_by_pair(pairs, scores):
    return dict(zip(map(tuple, pairs.tolist()), scores.tolist(), strict=True))


def report(name, golds, first, exported, again, figure, note):
    """Record the errors at first, in the export and when run again. Returns the share removed."""
    before, in_export, after = (
        count_errors(predicted, golds) for predicted in (first, exported, again)
    )
    note(f"{name}, wrong and missed: {before} at first, {in_export} exported, {after} run again")
    figure(f"{name}, errors against those of the export", after.sum() / in_export.sum(), most=1.1)
    return 1 - after.sum() / before.sum()


def test_reviewing_segments(data, figure, note):
    stage = make_plan(Settings(preset="bitext"), "align").sentences
    golds, groups = [], []
    for gold in gold_pairs(data, "mac"):
        size = len(gold.texts[0])
        golds.append({(a[0], a[-1] + 1, size + b[0], size + b[-1] + 1) for a, b in gold.segments})
        groups.append(encode(stage, [*map(Document, "ab", gold.texts)]))
    results = [align_sentences(stage, group)[1] for group in groups]
    first = [scores_by_pair(*result) for result in results]
    exported, again = [], []
    for group, result, verdicts in zip(groups, results, review(first, golds), strict=True):
        by_position = PositionVerdicts({}, verdicts)
        exported.append(
            scores_by_pair(*applying.correct_segments(by_position, result, group.batch.lengths))
        )
        again.append(
            scores_by_pair(*align_sentences(stage, group._replace(verdicts=by_position))[1])
        )
    removed = report("mac", golds, first, exported, again, figure, note)
    figure("mac, the share of errors that a review removes", removed, least=0.21)


def gold_links(documents):
    """Return the right links and the labelled sentences, by their positions in the group."""
    events = [
        (k, event_list) for k, document in enumerate(documents) for event_list in document["events"]
    ]
    known = {
        k: (doc, set(event_list))
        for k, (doc, event_list) in enumerate(events)
        if event_list is not None
    }
    pairs = combinations(known.items(), 2)
    return {(i, j) for (i, a), (j, b) in pairs if a[0] != b[0] and a[1] & b[1]}, set(known)


def test_reviewing_links(data, figure, note):
    stage = make_plan(Settings(), "align").sentences
    sets = list(read_groups(data / "sentences/fables.jsonl").values())
    golds, known = zip(*map(gold_links, sets), strict=True)
    groups = [
        encode(stage, [Document(record["doc"], record["sentences"]) for record in documents])
        for documents in sets
    ]

    def labelled(alignments):
        predicted = (
            scores_by_pair(np.sort(alignment.pairs), alignment.scores) for alignment in alignments
        )
        return [
            {pair: score for pair, score in of_group.items() if among.issuperset(pair)}
            for of_group, among in zip(predicted, known, strict=True)
        ]

    first = [align_sentences(stage, group)[0] for group in groups]
    exported, again = [], []
    for group, alignment, verdicts in zip(
        groups, first, review(labelled(first), golds), strict=True
    ):
        by_position = PositionVerdicts(verdicts, {})
        exported.append(applying.correct_links(by_position, alignment, group.batch.lengths))
        again.append(align_sentences(stage, group._replace(verdicts=by_position))[0])
    report("fables", golds, *map(labelled, (first, exported, again)), figure, note)


@pytest.mark.parametrize(("learn", "floor"), [("corpus", 0.26), ("group", 0.14)])
def test_an_update(data, tmp_path, figure, note, learn, floor):
    *most, last = read_records(data / "sentences/squality.jsonl")
    path = corpora.write(tmp_path / "corpus.jsonl", most)
    extract = partial(processes.paraext, "extract", path, "--learn", learn, "-o")
    extract(tmp_path / "updated")
    corpora.write(path, [*most, last])
    update = extract(tmp_path / "updated", "--update")
    full = extract(tmp_path / "full")
    note(f"squality, --learn {learn}: an update {update}, a full run {full}")
    for output in (tmp_path / "full").glob("*.json*"):
        assert output.read_bytes() == (tmp_path / "updated" / output.name).read_bytes()
    figure(
        f"an update, {learn}, as a share of a full run", update.seconds / full.seconds, most=floor
    )
