"""Taking a corpus through a plan into a run folder, from wherever an earlier attempt stopped."""

import hashlib
import json
import logging
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from paraext import __version__
from paraext.base.errors import InputError, ModelError, ParaextError
from paraext.base.spool import Spool
from paraext.corrections.locating import Corrections
from paraext.engine import group
from paraext.engine.flow import Checkpoint, Failure, process_all
from paraext.engine.learning import rewordings_by_group
from paraext.engine.plan import Plan
from paraext.engine.presenting import LinkedGroup
from paraext.engine.workers import Workers
from paraext.files.reading import Record, digest
from paraext.inputs import Corpus
from paraext.inputs.store import PackedGroup
from paraext.model.sentences import Rewordings
from paraext.runs import folder as run_folder
from paraext.runs import reuse
from paraext.runs.integrity import CRC, checksum_of, verify
from paraext.runs.ledger import Ledger
from paraext.runs.manifest import FORMAT_VERSION, WORD_MODEL, Counts, files_of, kinds_of
from paraext.runs.reader import Run
from paraext.runs.records import FILES, Output, failure, serialise
from paraext.words.hmm import WordModel

log = logging.getLogger("paraext")
TASK_BYTES = 1 << 17  # Of text, which takes far longer to align than a task takes to send.
TASKS_FOR_A_WORKER = 16  # At the least, so that all end at about the same time.
# Takes the items, their total and how many were done before.
Progress = Callable[[Iterable[Any], int, int], Iterable[Any]]


def outline(command: str, settings: Record) -> Record:
    """Describe a job, as far as that is possible before any input or model is read."""
    versions = {"format_version": FORMAT_VERSION, "paraext": __version__}
    return versions | {"command": command, "settings": settings}


@dataclass(frozen=True)
class Writer:
    """Writes one run. `inputs` are all the files and folders that the command reads.

    With `update`, the groups of a finished run that have not changed are copied.
    """

    folder: Path
    plan: Plan
    corpus: Corpus
    inputs: list[Path]
    workers: Workers
    progress: Progress
    overwrite: bool
    update: bool = False
    corrections: Corrections = field(default_factory=Corrections)

    def write(self) -> Record:
        """Do the job, and return the manifest of the finished run."""
        job = self._job()
        with run_folder.locked(self.folder):
            manifest, resumed = self._attempt(job, self.overwrite)
            if resumed and manifest["failed"]:  # They may have failed in the earlier attempt.
                manifest, _ = self._attempt(job, overwrite=False)
            return manifest

    def _job(self) -> Record:
        """Describe the job in full. That loads the models, where they will work."""
        plan, workers = self.plan, self.workers
        copies = workers.size if workers.executor else 1
        models, *of_other_workers = workers.map(Plan.load, [plan] * copies)
        for other in of_other_workers:
            if other != models:
                raise ModelError(f"the workers have different models: {models} and {other}")
        if plan.words and plan.words.files:
            models["words"] = " ".join(map(digest, plan.words.files))
        job = outline("extract" if plan.fragments else "align", plan.settings)
        job |= {"models": models, "notes": plan.notes, "input": self.corpus.digest}
        if order := self.corpus.order:
            job["order"] = order
        if records := self.corrections.records:
            job["corrections"] = records
        as_stored: Record = json.loads(json.dumps(job))
        return as_stored

    def _attempt(self, job: Record, overwrite: bool) -> tuple[Record, bool]:
        """Finish and publish the run. Return its manifest, and whether it had been begun before."""
        folder = self.folder
        run_folder.check_free(folder, job, self.inputs, overwrite=overwrite or self.update)
        if not overwrite:
            self._check_earlier(job)
            if self._is_current(job):
                log.info("nothing has changed")
                return Run(folder).manifest, False
        begun = run_folder.unfinished(folder)
        superseded = self.update and run_folder.recipe(begun or {}) == run_folder.recipe(job)
        resumed = run_folder.begin(folder, job, overwrite=overwrite or superseded)
        if not run_folder.is_sealed(folder):
            try:
                earlier = None if overwrite else self._reusable(job)
                run_folder.seal(folder, job | self._work_through(job, earlier))
            except InputError:
                raise
            except BaseException:
                log.info("%s is unfinished; the same command carries on from here", folder)
                raise
        manifest = run_folder.publish(folder, self.inputs)
        if resumed:
            verify(folder, manifest)
        return manifest, resumed

    @cached_property
    def _digests(self) -> dict[str, str]:
        """A hash of all that each group's result depends on, besides the job."""
        digests = self.corpus.digests(self.corrections.verdicts)
        for name, rewordings in zip(digests, self._rewordings, strict=False):
            if rewordings:
                content = json.dumps([digests[name], sorted(rewordings)])
                digests[name] = hashlib.sha256(content.encode()).hexdigest()[:16]
        return digests

    @cached_property
    def _rewordings(self) -> Spool[Rewordings]:
        """What the corpus teaches each group, if the plan learns from it."""
        if not self.plan.learns_from("corpus"):
            return Spool([])
        groups = self._with_verdicts(self.corpus.after(0))
        watch = lambda surveys: self.progress(surveys, len(self.corpus), 0)  # noqa: E731
        return Spool(rewordings_by_group(groups, PackedGroup.unpack, self.workers, watch))

    def _groups(self, done: int) -> Iterator[PackedGroup]:
        """Yield the groups after the first so many, with their verdicts and rewordings."""
        rewordings = chain(islice(self._rewordings, done, None), repeat(frozenset()))
        for packed in self._with_verdicts(self.corpus.after(done)):
            yield packed._replace(rewordings=next(rewordings))

    def _with_verdicts(self, groups: Iterable[PackedGroup]) -> Iterator[PackedGroup]:
        verdicts = self.corrections.verdicts
        return (packed._replace(verdicts=verdicts.get(packed.name)) for packed in groups)

    def _check_earlier(self, job: Record) -> None:
        """Refuse to take up a finished run of another job, or to update one of another recipe."""
        earlier, begun = run_folder.finished(self.folder), run_folder.unfinished(self.folder)
        if earlier and not begun:
            part = run_folder.recipe if self.update else _job_in
            if part(earlier) != part(job):
                why = run_folder.change(part(earlier), part(job))
                raise run_folder.already_there(self.folder, f", and {why}")

    def _is_current(self, job: Record) -> bool:
        earlier = None if run_folder.unfinished(self.folder) else self._reusable(job)
        return bool(earlier and _job_in(earlier) == _job_in(job) and not earlier["failed"])

    def _reusable(self, job: Record) -> Record | None:
        """Find the manifest of a run that is to be updated, or that has groups to try again."""
        earlier = run_folder.finished(self.folder) or {}
        if self.update:
            return earlier if run_folder.recipe(earlier) == run_folder.recipe(job) else None
        return earlier if _job_in(earlier) == _job_in(job) and earlier["failed"] else None

    def _work_through(self, job: Record, earlier: Record | None) -> Record:
        """Do the groups that the ledger lacks, and return the rest of the manifest."""
        output = self.folder / run_folder.UNFINISHED / run_folder.OUTPUT
        words = self.plan.words
        with closing(
            Ledger(output, [FILES[kind] for kind in kinds_of(job)], mend=self.overwrite)
        ) as ledger:
            done = ledger.count
            digests = self._digests  # That takes the first pass, if there is one.
            if (
                words and words.needs_training
            ):  # The model, and so every fragment, depends on all groups.
                outputs = self._with_training(output, done)
            else:
                _announce(done, self.corpus)
                remaining = self._groups(done)
                outputs = self._reusing(earlier, done) if earlier else self._process(remaining)
            for outcome in self.progress(outputs, len(self.corpus), done):
                entry = (failure(*outcome) if isinstance(outcome, Failure) else outcome)._asdict()
                lines = entry.pop("lines")
                ledger.append({FILES[kind]: data for kind, data in lines.items()}, entry)
            ledger.sync()
            totals = _totals(ledger.entries())
        checksums = {name: CRC.format(crc) for name, crc in ledger.checksums.items()}
        if words and words.model:
            (output / WORD_MODEL).unlink(missing_ok=True)
            next(self.workers.map(_word_model, [self.plan])).save(output / WORD_MODEL)
        if WORD_MODEL in files_of(job):
            checksums[WORD_MODEL] = checksum_of(output / WORD_MODEL)
        return totals | {"checksums": checksums, "digests": digests}

    def _process(
        self, groups: Iterable[PackedGroup], checkpoint: Checkpoint | None = None
    ) -> Iterator[Output | Failure]:
        return process_all(
            self.plan,
            groups,
            _first_half,
            _second_half,
            self.workers,
            checkpoint=checkpoint,
            on_error=_failure_of,
            effort=self._effort,
        )

    def _effort(self, packed: PackedGroup) -> float:
        """Weigh a group as a share of a task. Only one that no network reads is less than one."""
        stage = self.plan.sentences
        if self.plan.words or not stage or stage.encoder not in (None, self.plan.table):
            return 1
        few_groups = TASKS_FOR_A_WORKER * self.workers.size / len(self.corpus)
        return max(sum(map(len, packed.documents)) / TASK_BYTES, few_groups)

    def _reusing(self, earlier: Record, done: int) -> Iterator[Output | Failure]:
        """Copy an earlier run's unchanged groups, and do the others."""
        names = list(self._digests)[done:]
        same = set(reuse.unchanged(earlier, self._digests))
        total = len(self._digests)
        changed = total - len(same)
        if not self.update:
            log.info("trying again the %d of %d groups that failed", changed, total)
        else:
            gone = len(earlier.get("digests", {}).keys() - self._digests.keys())
            dropped = f", and dropping {gone} that the input no longer has" if gone else ""
            log.info("doing the %d of %d groups that are new or changed%s", changed, total, dropped)
        copied = reuse.outputs(self.folder, earlier, [name for name in names if name in same])
        redone = self._process(packed for packed in self._groups(done) if packed.name not in same)
        return (next(copied if name in same else redone) for name in names)

    def _with_training(self, output: Path, done: int) -> Iterator[Output | Failure]:
        """Do all groups, with a word model that is trained on them halfway."""
        if self.update:
            log.info("the word model is trained on all groups, so all are done again")
        if self.workers.executor:
            log.info("the word model is trained, and fragments are cut, in this process alone")
        folder = output.with_name(run_folder.LINKED)
        with closing(Ledger(folder, [run_folder.LINKED_DATA], mend=self.overwrite)) as ledger:
            _announce(ledger.count, self.corpus)
            checkpoint = _StoredCheckpoint(
                ledger, output / WORD_MODEL, done, len(self.corpus), self.progress
            )
            yield from self._process(self._groups(ledger.count), checkpoint)


@dataclass(frozen=True)
class _StoredCheckpoint:
    """Keeps the linked groups and the word model through a crash. `done` are finished."""

    ledger: Ledger
    model_path: Path
    done: int
    total: int
    progress: Progress

    def store(self, halfway: Iterable[LinkedGroup | Failure]) -> Iterable[LinkedGroup | Failure]:
        for linked in self.progress(halfway, self.total, self.ledger.count):
            self.ledger.append({run_folder.LINKED_DATA: [pickle.dumps(linked)]}, {})
        return self._after(0)

    def model(self, make: Callable[[], WordModel]) -> WordModel:
        if not self.model_path.exists():
            make().save(self.model_path)
        return WordModel.load(self.model_path)

    def remaining(self) -> Iterable[LinkedGroup | Failure]:
        return self._after(self.done)

    def _after(self, skipped: int) -> Iterator[LinkedGroup | Failure]:
        return map(pickle.loads, islice(self.ledger.read(run_folder.LINKED_DATA), skipped, None))


def _job_in(manifest: Record) -> Record:
    return run_folder.recipe(manifest) | {key: manifest.get(key) for key in run_folder.CHANGES}


def _announce(done: int, corpus: Corpus) -> None:
    if done:
        log.info("carrying on after %d of %d groups", done, len(corpus))


def _first_half(plan: Plan, packed: PackedGroup) -> LinkedGroup:
    return group.process_sentences(plan, packed.unpack())


def _second_half(plan: Plan, linked: LinkedGroup) -> Output:
    return serialise(group.process_words(plan, linked))


def _word_model(plan: Plan) -> WordModel:
    assert plan.words
    assert plan.words.model
    return plan.words.model.loaded


def _failure_of(item: PackedGroup | LinkedGroup, error: Exception) -> Failure:
    is_explained = isinstance(error, ParaextError)
    return Failure(item.name, str(error) if is_explained else f"{type(error).__name__}: {error}")


def _totals(entries: Iterable[Record]) -> Record:
    counts = Counter(dict.fromkeys(Counts.__annotations__, 0))
    notices: Record = {"skipped": [], "warnings": [], "failed": []}
    for entry in entries:
        counts.update(entry["counts"])
        for kind, of_kind in notices.items():
            of_kind += entry[kind]
    return {"counts": dict(counts)} | notices
