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
from paraext.engine.plan import SentenceStage
from paraext.engine.planning import make_plan
from paraext.engine.sentence_steps import EncodedGroup, align_sentences, encode, usable_documents
from paraext.engine.settings import Settings
from paraext.evaluation.events import EventGold
from paraext.evaluation.measures import Scores, counts_by_threshold, scores_from_counts
from paraext.evaluation.reviewed import LinkLabels, holds_corrections
from paraext.inputs import read_corpus
from paraext.matching.order import DIGITS, in_working_order, rounded
from paraext.model.documents import Group, origins_of
from paraext.runs.manifest import MANIFEST
from paraext.runs.reader import Run

Labels = EventGold | LinkLabels
UNTUNABLE = "cluster", "random"
LOWEST_CUT = 0.001
COARSE_STEPS = 21
FINE_STEPS = 9
REFINEMENTS = 2


class Tuning(NamedTuple):
    """The best options and their scores.

    `options` are for Settings, and empty for a method that has nothing to tune.
    """

    options: dict[str, float]
    scores: Scores


class SimilarityCache(NamedTuple):
    """A group with the similarity of each two sentences, to be matched many times.

    `matrix` is (sentences, sentences), over the documents laid end to end.
    """

    name: str
    encoded: EncodedGroup
    matrix: Floats

    def block(self, rows: slice, columns: slice) -> Floats:
        """Copy a block of the matrix, in place of comparing its sentences again."""
        return self.matrix[rows, columns].copy()


def tune(
    path: Path, settings: Settings, encoding: str = "utf-8", corrections: Sequence[Path] = ()
) -> Tuning:
    """Find the options with the best F-score on a corpus's labelled links.

    The scores are those of a run on the same corpus with the options that were found. With
    `corrections` for labels, the corpus needs no events, and may be a run.
    """
    if not corrections and path.is_file() and holds_corrections(path):
        raise InputError(
            f"{path} holds corrections; name their run or corpus, and --corrections {path}"
        )
    gold: Labels
    corpus: Iterable[Group]
    if not corrections:
        gold = EventGold([path], encoding)
        corpus = read_corpus(path, encoding=encoding)
    else:
        run = Run(path) if (path / MANIFEST).is_file() else None
        if run:
            corpus = (Group(result.group, result.documents) for result in run)
        else:
            corpus = read_corpus(path, encoding=encoding)
        all_corrections = list(read_corrections(corrections))
        names = {correction.group for correction in all_corrections}
        corpus = [group for group in corpus if group.name in names]
        gold = LinkLabels(all_corrections, corpus)
    stage = make_plan(replace(settings, gap=0.0), "align").sentences
    assert stage
    labelled = (group for group in corpus if gold.groups.get(group.name))
    groups = list(_compare_groups(stage, labelled))
    if not groups:
        raise InputError(f"{path}: no labelled group has two documents with text")
    if settings.method == "msa":
        return _best_shift(gold, groups, stage)
    if settings.method in UNTUNABLE:
        _, hits = _labelled_links(gold, groups, stage)
        return Tuning({}, _scores(gold, hits))
    scores, hits = _labelled_links(gold, groups, stage.with_min_score(LOWEST_CUT))
    return best_cut(gold, scores, hits)


def _compare_groups(stage: SentenceStage, groups: Iterable[Group]) -> Iterator[SimilarityCache]:
    """Compute all similarities of each group that has two documents with text."""
    for group in groups:
        documents, _ = usable_documents(group)
        if len(documents) > 1:
            encoded = encode(stage, in_working_order(documents))
            yield SimilarityCache(group.name, encoded, encoded.compare(slice(None), slice(None)))


def _labelled_links(
    gold: Labels, groups: list[SimilarityCache], stage: SentenceStage
) -> tuple[list[float], list[bool]]:
    """Match the groups. Return each labelled link's score, and whether it is right."""
    scores, hits = [], []
    for group in groups:
        alignment, _ = align_sentences(stage, group.encoded._replace(compare=group.block))
        origins = origins_of(group.encoded.documents)
        link_scores = rounded(alignment.scores).tolist()
        for (a, b), score in zip(alignment.pairs.tolist(), link_scores, strict=True):
            hit = gold.is_gold_pair(group.name, origins[a], origins[b])
            if hit is not None:
                scores.append(score)
                hits.append(hit)
    return scores, hits


def _scores(gold: Labels, hits: list[bool]) -> Scores:
    return scores_from_counts(sum(hits), len(hits), gold.gold, gold.pairs)


def best_cut(gold: Labels, scores: list[float], hits: list[bool]) -> Tuning:
    """Choose the `min_score` with the best F-score, given each link's score and correctness.

    The cut lies midway between the last score that is kept and the next.
    """
    thresholds, right, predicted = counts_by_threshold(scores, hits)
    best = int(np.argmax(right / (predicted + gold.gold))) if scores else 0
    cut = float(thresholds[best : best + 2].mean()) if best + 1 < len(thresholds) else LOWEST_CUT
    kept_hits = [hit for score, hit in zip(scores, hits, strict=True) if score >= cut]
    return Tuning({"min_score": round(cut, DIGITS + 1)}, _scores(gold, kept_hits))


def _best_shift(gold: Labels, groups: list[SimilarityCache], stage: SentenceStage) -> Tuning:
    """Choose msa's `min_score` on a coarse grid, then on finer ones around the best.

    A match saves two gaps, so only the shift min_score - 2 * gap decides what msa does.
    """

    @cache
    def attempt(shift: float) -> Tuning:
        options = {"min_score": shift, "gap": 0.0}
        _, hits = _labelled_links(gold, groups, replace(stage, min_score=shift))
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


def _coarse_grid(groups: list[SimilarityCache]) -> list[float]:
    """List the shifts to try first.

    They are quantiles of each sentence's best similarity in each other document, which suit any
    scale. Below them come shifts at which every match beats two gaps.
    """
    peaks = []
    for group in groups:
        lengths = group.encoded.batch.lengths
        best = np.maximum.reduceat(group.matrix, starts_of(lengths)[:-1], axis=1)
        same_document = np.repeat(np.eye(len(lengths), dtype=bool), lengths, 0)
        peaks.append(best[~same_document])
    grid: list[float] = np.quantile(np.concatenate(peaks), np.linspace(0, 1, COARSE_STEPS)).tolist()
    lowest = min(float(group.matrix.min()) for group in groups)
    return [*grid, lowest, lowest - (grid[-1] - lowest)]
