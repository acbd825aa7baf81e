"""A finished run, read as a reviewer's verdicts leave it."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from paraext.corrections import applying
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import Correction, read_corrections, stated
from paraext.engine import findings
from paraext.files.reading import Record
from paraext.matching.order import present
from paraext.model.documents import name_order
from paraext.model.results import Judgement, Result
from paraext.model.verdicts import PositionVerdicts, Verdicts
from paraext.runs.manifest import MANIFEST
from paraext.runs.reader import Run
from paraext.runs.records import DECODERS, serialise
from paraext.segments.links import links_of, segment_spans_of
from paraext.text.tokens import tokenise


def locate_in(run: Run, given: Iterable[Correction]) -> Corrections:
    corrections = Corrections(given)
    for name in filter(run.__contains__, list(corrections.waiting)):
        corrections.locate(name, run[name].documents)
    return corrections.finished()


def all_corrections(run: Run, paths: Iterable[Path]) -> Corrections:
    """Those that the run was made with, and after them those of the files."""
    where, own = str(run.folder / MANIFEST), run.manifest.get("corrections", ())
    return locate_in(run, [*(stated(where, record) for record in own), *read_corrections(paths)])


class CorrectedRun(Run):
    """Nothing is aligned again, and nothing is written."""

    def __init__(self, folder: Path, paths: Iterable[Path]) -> None:
        super().__init__(folder)
        self._stored = Run(folder)
        self._marks = locate_in(self._stored, read_corrections(paths)).verdicts

    def _records(self, kind: str, *start: int) -> Iterator[Record]:
        kept = (own for own in super()._records(kind) if own["group"] not in self._marks)
        names = sorted(self._marks, key=name_order)
        changed = (own for name in names for own in self._of_group(kind, name))
        return heapq.merge(kept, changed, key=lambda own: name_order(own["group"]))

    def _of_group(self, kind: str, name: str) -> Iterator[Record]:
        if kind in self._kinds:
            result, settings = self._stored[name], self.manifest["settings"]
            result = _corrected(result, self._marks.get(name, {}), settings)
            for block in serialise(result).lines[kind]:
                yield from DECODERS[kind].decode_lines(block)


def _corrected(result: Result, marks: Verdicts, settings: Record) -> Result:
    documents, alignment, segments = result.documents, result.alignment, result.segments
    lengths = [len(own.sentences) for own in documents]
    placed = PositionVerdicts.of(marks, [own.name for own in documents], lengths)
    origins = [(own.name, k) for own in documents for k in range(len(own.sentences))]
    texts = [text for own in documents for text in own.sentences]
    if settings.get("segments"):
        runs = applying.segments(segment_spans_of(result), lengths, placed)
        segments = findings.segments(result.group, origins, texts, runs)
        if settings["method"] == "segments" and marks:
            alignment = links_of(runs, lengths, settings["min_score"])
    if marks:
        alignment = present(
            applying.links(alignment, lengths, placed), list(range(len(lengths))), lengths
        )
    verdicts = None
    if result.verdicts or "judge" in settings:
        known = dict(
            zip(map(tuple, result.alignment.pairs.tolist()), result.verdicts or (), strict=False)
        )
        verdicts = [
            known.get((a, b)) or _unjudged(texts[a], texts[b]) for a, b in alignment.pairs.tolist()
        ]
    fragments = applying.fragments(result.group, result.fragments, documents, marks)
    return replace(
        result, alignment=alignment, verdicts=verdicts, fragments=fragments, segments=segments
    )


def _unjudged(a: str, b: str) -> Judgement:
    return findings.verdict(tokenise(a), tokenise(b), None)
