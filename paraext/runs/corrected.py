"""A finished run, read as a reviewer's verdicts leave it."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from paraext.corrections import applying
from paraext.corrections.locating import Corrections
from paraext.corrections.reading import Correction, read_corrections
from paraext.engine.judging import unjudged
from paraext.engine.presenting import LinkedGroup, present
from paraext.engine.word_steps import IndexPairs
from paraext.files.reading import Record
from paraext.model.batches import Batch
from paraext.model.documents import name_order
from paraext.model.pharaoh import read_pharaoh
from paraext.model.results import Judgement, Result, Segment
from paraext.model.verdicts import PositionVerdicts, Verdicts
from paraext.runs.manifest import stored_corrections
from paraext.runs.reader import Run
from paraext.runs.records import DECODERS, serialise
from paraext.segments.links import segment_spans_of
from paraext.text.tokens import tokenise


def locate_in(run: Run, given: Iterable[Correction]) -> Corrections:
    """Locate corrections in a run's documents."""
    corrections = Corrections(given)
    for name in filter(run.__contains__, list(corrections.waiting)):
        corrections.locate(name, run[name].documents)
    return corrections.finished()


def all_corrections(run: Run, paths: Iterable[Path]) -> Corrections:
    """Locate the corrections that the run was made with, and after them those of the files."""
    stored = stored_corrections(run.folder, run.manifest)
    return locate_in(run, [*stored, *read_corrections(paths)])


class CorrectedRun(Run):
    """A run with the corrections of some files applied. Nothing is aligned again, or written."""

    def __init__(self, folder: Path, paths: Iterable[Path]) -> None:
        super().__init__(folder)
        self._stored = Run(folder)
        self._verdicts = locate_in(self._stored, read_corrections(paths)).verdicts

    def _records(self, kind: str, *start: int) -> Iterator[Record]:
        stored = super()._records(kind)
        unchanged = (record for record in stored if record["group"] not in self._verdicts)
        names = sorted(self._verdicts, key=name_order)
        changed = (record for name in names for record in self._of_group(kind, name))
        return heapq.merge(unchanged, changed, key=lambda record: name_order(record["group"]))

    def _of_group(self, kind: str, name: str) -> Iterator[Record]:
        if kind not in self._kinds:
            return
        result = self._stored[name]
        if name in self._verdicts:
            result = _corrected(result, self._verdicts[name], self.manifest["settings"])
        for block in serialise(result).lines[kind]:
            yield from DECODERS[kind].decode_lines(block)


def _corrected(result: Result, verdicts: Verdicts, settings: Record) -> Result:
    """Take a stored group through the pipeline's own steps for verdicts, and present it again."""
    documents = result.documents
    batch = Batch.of_documents(documents)
    by_position = PositionVerdicts.of(verdicts, documents)
    alignment, segments = applying.correct_links_and_segments(
        by_position,
        None if settings["method"] == "segments" else result.alignment,
        segment_spans_of(result) if settings.get("segments") else None,
        batch,
        settings["min_score"],
    )
    linked = LinkedGroup(
        result.group, documents, result.skipped, result.warnings, alignment, segments, verdicts
    )
    judgements: list[Judgement] = []
    word_links: list[IndexPairs | None] = []
    if result.judgements or "judge" in settings:
        stored = {(a, b): k for k, (a, b) in enumerate(result.alignment.pairs.tolist())}
        for a, b in alignment.pairs.tolist():
            index = stored.get((a, b))
            if index is None:  # The reviewer added this link, and no model is run for it.
                words = tokenise(batch.printed[a]), tokenise(batch.printed[b])
                judgements.append(unjudged(*words))
                word_links.append(None)
            else:
                line = result.word_links[index]
                judgements.append(result.judgements[index])
                word_links.append(None if line is None else read_pharaoh(line))
    corrected = present(linked, judgements, word_links, result.fragments)
    if any(segment.wording is not None for segment in result.segments):
        corrected = replace(
            corrected, segments=_with_judgements(corrected.segments, result.segments)
        )
    rejected = by_position.sentence_pairs(accepted=False)
    return replace(corrected, reviewed=corrected.reviewed | (result.reviewed - rejected))


def _with_judgements(segments: list[Segment], stored: list[Segment]) -> list[Segment]:
    """Give the segments their stored judgements. One that the reviewer added has only a wording."""

    def key(segment: Segment) -> str:
        return repr((segment.a, segment.b))

    known = {key(segment): segment for segment in stored}
    return [
        replace(known[key(segment)], score=segment.score)
        if key(segment) in known
        else replace(
            segment, wording=unjudged(*map(tokenise, (segment.a.text, segment.b.text))).wording
        )
        for segment in segments
    ]
