"""Choosing `min_score` and `gap` for the best F-score on labelled links."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats, starts_of
from paraext.base.errors import InputError
from paraext.corrections.reading import read_corrections
from paraext.engine.group import Compared, compare, match, usable
from paraext.engine.plan import Matching
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.evaluation.events import EventGold
from paraext.evaluation.measures import Scores, cuts, from_counts
from paraext.evaluation.reviewed import LinkLabels, holds_corrections
from paraext.inputs import read_corpus
from paraext.matching.order import DIGITS, rounded, working_order
from paraext.model.documents import Group
from paraext.runs.manifest import MANIFEST
from paraext.runs.reader import Run

Labels = EventGold | LinkLabels
UNTUNABLE = "cluster", "random"
LOWEST_CUT = 0.001
COARSE_STEPS, FINE_STEPS, REFINEMENTS = 21, 9, 2


class Tuning(NamedTuple):
    """`options` are for Settings, and empty for a method that has nothing to tune."""

    options: dict[str, float]
    scores: Scores


class Held(NamedTuple):
    """A group with the similarity of each two sentences, to be matched many times."""

    name: str
    compared: Compared
    matrix: Floats

    def block(self, rows: slice, columns: slice) -> Floats:
        return self.matrix[rows, columns].copy()


def tune(
    path: Path, settings: Settings, encoding: str = "utf-8", corrections: Sequence[Path] = ()
) -> Tuning:
    """The scores are those of a run on the same corpus with the options that were found.

    With `corrections` for labels, the corpus needs no events, and may be a run.
    """
    if not corrections and path.is_file() and holds_corrections(path):
        raise InputError(
            f"{path} holds corrections; name their run or corpus, and --corrections {path}"
        )
    gold: Labels
    corpus: Iterable[Group]
    if not corrections:
        gold, corpus = EventGold([path], encoding), read_corpus(path, encoding=encoding)
    else:
        read = Run(path) if (path / MANIFEST).is_file() else None
        corpus = (
            (Group(own.group, own.documents) for own in read)
            if read
            else read_corpus(path, encoding=encoding)
        )
        stated = list(read_corrections(corrections))
        names = {own.group for own in stated}
        corpus = [own for own in corpus if own.name in names]
        gold = LinkLabels(stated, corpus)
    matching = make_plan(replace(settings, gap=0.0), "align").matching
    assert matching
    groups = [c for group in corpus if gold.groups.get(group.name) for c in _held(matching, group)]
    if not groups:
        raise InputError(f"{path}: no labelled group has two documents with text")
    if settings.method == "msa":
        return _best_shift(gold, groups, matching)
    if settings.method in UNTUNABLE:
        return Tuning({}, _scores(gold, _links(gold, groups, matching)[1]))
    return best_cut(gold, *_links(gold, groups, replace(matching, min_score=LOWEST_CUT)))


def _held(matching: Matching, group: Group) -> Iterator[Held]:
    documents, _ = usable(group)
    if len(documents) > 1:
        compared = compare(matching, [documents[index] for index in working_order(documents)])
        yield Held(group.name, compared, compared.compare(slice(None), slice(None)))


def _links(gold: Labels, groups: list[Held], matching: Matching) -> tuple[list[float], list[bool]]:
    """The score of each link between labelled sentences, and whether it is right."""
    scores, hits = [], []
    for group in groups:
        found = match(matching, group.compared._replace(compare=group.block))
        origins = group.compared.origins
        for (a, b), score in zip(found.pairs.tolist(), rounded(found.scores).tolist(), strict=True):
            if (hit := gold.judge(group.name, origins[a], origins[b])) is not None:
                scores.append(score)
                hits.append(hit)
    return scores, hits


def _scores(gold: Labels, hits: list[bool]) -> Scores:
    return from_counts(sum(hits), len(hits), gold.gold, gold.pairs)


def best_cut(gold: Labels, scores: list[float], hits: list[bool]) -> Tuning:
    """The cut lies midway between the last score that is kept and the next."""
    levels, right, found = cuts(scores, hits)
    best = int(np.argmax(right / (found + gold.gold))) if scores else 0
    cut = float(levels[best : best + 2].mean()) if best + 1 < len(levels) else LOWEST_CUT
    kept = [hit for score, hit in zip(scores, hits, strict=True) if score >= cut]
    return Tuning({"min_score": round(cut, DIGITS + 1)}, _scores(gold, kept))


def _best_shift(gold: Labels, groups: list[Held], matching: Matching) -> Tuning:
    """A match saves two gaps, so only min_score - 2 * gap decides what msa does."""

    @cache
    def attempt(shift: float) -> Tuning:
        options = {"min_score": shift, "gap": 0.0}
        _, hits = _links(gold, groups, replace(matching, min_score=shift))
        return Tuning(options, _scores(gold, hits))

    tried: list[float] = []
    candidates = _coarse_grid(groups)
    for _ in range(REFINEMENTS + 1):
        tried = sorted({*tried, *(float(f"{shift:.3g}") for shift in candidates)})
        f1 = np.array([attempt(shift).scores["f1"] for shift in tried])
        tied = np.flatnonzero(f1 == f1.max())
        best = int(tied[len(tied) // 2])
        around = tried[max(best - 1, 0) : best + 2]
        candidates = np.linspace(around[0], around[-1], FINE_STEPS).tolist()
    return attempt(tried[best])


def _coarse_grid(groups: list[Held]) -> list[float]:
    """Quantiles of each sentence's best similarity in each other document, which suit any scale.

    Below them come shifts at which every match beats two gaps.
    """
    peaks = []
    for group in groups:
        lengths = group.compared.batch.lengths
        best = np.maximum.reduceat(group.matrix, starts_of(lengths)[:-1], axis=1)
        peaks.append(best[~np.repeat(np.eye(len(lengths), dtype=bool), lengths, 0)])
    grid: list[float] = np.quantile(np.concatenate(peaks), np.linspace(0, 1, COARSE_STEPS)).tolist()
    lowest = min(float(group.matrix.min()) for group in groups)
    return [*grid, lowest, lowest - (grid[-1] - lowest)]
