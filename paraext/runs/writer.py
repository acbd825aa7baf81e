"""Taking a corpus through a plan into a run folder, from wherever an earlier attempt stopped."""

import json
import logging
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from paraext import __version__
from paraext.base.errors import InputError, ModelError, ParaextError
from paraext.engine import group
from paraext.engine.flow import Failed, link_train_cut
from paraext.engine.group import Linked
from paraext.engine.plan import Plan
from paraext.engine.workers import Workers
from paraext.files.reading import Record, digest
from paraext.inputs import Corpus
from paraext.inputs.store import Packed
from paraext.runs import folder as run_folder
from paraext.runs.integrity import CRC, checksum_of, verify
from paraext.runs.ledger import Ledger
from paraext.runs.manifest import FORMAT_VERSION, WORD_MODEL, Counts, files_of, kinds_of
from paraext.runs.reader import Run
from paraext.runs.records import FILES, Output, failure, serialise
from paraext.words.hmm import WordModel

log = logging.getLogger("paraext")
# Takes the items, their total and how many were done before.
Progress = Callable[[Iterable[Any], int, int], Iterable[Any]]


def outline(command: str, settings: Record) -> Record:
    """As much of a job as is known before any input is read or any model is loaded."""
    versions = {"format_version": FORMAT_VERSION, "paraext": __version__}
    return versions | {"command": command, "settings": settings}


@dataclass(frozen=True)
class Writer:
    """`inputs` are all the files and folders that the command reads."""

    folder: Path
    plan: Plan
    corpus: Corpus
    inputs: list[Path]
    workers: Workers
    progress: Progress
    overwrite: bool

    def write(self) -> Record:
        """Returns the manifest of the finished run."""
        job = self._job()
        with run_folder.locked(self.folder):
            manifest, resumed = self._attempt(job, self.overwrite)
            if resumed and manifest["failed"]:  # They may have failed in the earlier attempt.
                manifest, _ = self._attempt(job, overwrite=False)
            return manifest

    def _job(self) -> Record:
        """The models load where they will work."""
        plan, workers = self.plan, self.workers
        models, *others = workers.map(Plan.load, [plan] * (workers.size if workers.executor else 1))
        if different := [own for own in others if own != models]:
            raise ModelError(f"the workers have different models: {models} and {different[0]}")
        if plan.words and plan.words.files:
            models["words"] = " ".join(map(digest, plan.words.files))
        job = outline("extract" if plan.cutting else "align", plan.settings)
        job |= {"models": models, "notes": plan.notes, "input": self.corpus.digest}
        as_stored: Record = json.loads(json.dumps(job))
        return as_stored

    def _attempt(self, job: Record, overwrite: bool) -> tuple[Record, bool]:
        folder = self.folder
        run_folder.check_free(folder, job, self.inputs, overwrite=overwrite)
        earlier = None if overwrite else self._to_retry(job)
        resumed = run_folder.begin(folder, job, overwrite=overwrite)
        if not run_folder.is_sealed(folder):
            try:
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

    def _to_retry(self, job: Record) -> Run | None:
        """The finished run of this same job, whose failed groups are to be tried again."""
        earlier = run_folder.finished(self.folder)
        if not earlier or run_folder.is_sealed(self.folder):
            return None
        its_job = {key: earlier.get(key) for key in job}
        if its_job != job and not run_folder.unfinished(self.folder):
            raise run_folder.already_there(self.folder, f", and {run_folder.change(its_job, job)}")
        return Run(self.folder) if its_job == job and earlier["failed"] else None

    def _work_through(self, job: Record, earlier: Run | None) -> Record:
        output = self.folder / run_folder.UNFINISHED / run_folder.OUTPUT
        words = self.plan.words
        with closing(
            Ledger(output, [FILES[kind] for kind in kinds_of(job)], mend=self.overwrite)
        ) as ledger:
            done = ledger.count
            if words and words.trains:  # The model, and so every fragment, depends on all groups.
                outputs = self._with_training(output, done)
            else:
                _announce(done, self.corpus)
                rest = self.corpus.after(done)
                outputs = self._retried(earlier, done) if earlier else self._flow(rest)
            for own in self.progress(outputs, len(self.corpus), done):
                entry = (failure(*own) if isinstance(own, Failed) else own)._asdict()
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
        return totals | {"checksums": checksums}

    def _flow(self, groups: Iterable[Packed], shelf: "_Shelf | None" = None) -> Iterator[Any]:
        steps = _link, _cut
        return link_train_cut(self.plan, groups, *steps, self.workers, shelf=shelf, lost=_failed)

    def _retried(self, earlier: Run, done: int) -> Iterator[Output | Failed]:
        failed = {entry["group"] for entry in earlier.manifest["failed"]}
        log.info("trying again the %d of %d groups that failed", len(failed), len(self.corpus))
        redone = self._flow(own for own in self.corpus.after(done) if own.name in failed)
        for own in self.corpus.after(done):
            yield next(redone) if own.name in failed else serialise(earlier[own.name])

    def _with_training(self, output: Path, done: int) -> Iterator[Output | Failed]:
        if self.workers.executor:
            log.info("the word model is trained, and fragments are cut, in this process alone")
        folder = output.with_name(run_folder.LINKED)
        with closing(Ledger(folder, [run_folder.LINKED_DATA], mend=self.overwrite)) as ledger:
            _announce(ledger.count, self.corpus)
            shelf = _Shelf(ledger, output / WORD_MODEL, done, len(self.corpus), self.progress)
            yield from self._flow(self.corpus.after(ledger.count), shelf)


@dataclass(frozen=True)
class _Shelf:
    """Keeps the linked groups and the word model through a crash. `done` are cut already."""

    ledger: Ledger
    model_path: Path
    done: int
    total: int
    progress: Progress

    def fill(self, linked: Iterable[Linked | Failed]) -> Iterable[Linked | Failed]:
        for own in self.progress(linked, self.total, self.ledger.count):
            self.ledger.append({run_folder.LINKED_DATA: [pickle.dumps(own)]}, {})
        return self._after(0)

    def model(self, make: Callable[[], WordModel]) -> WordModel:
        if not self.model_path.exists():
            make().save(self.model_path)
        return WordModel.load(self.model_path)

    def uncut(self) -> Iterable[Linked | Failed]:
        return self._after(self.done)

    def _after(self, skipped: int) -> Iterator[Linked | Failed]:
        return map(pickle.loads, islice(self.ledger.read(run_folder.LINKED_DATA), skipped, None))


def _announce(done: int, corpus: Corpus) -> None:
    if done:
        log.info("carrying on after %d of %d groups", done, len(corpus))


def _link(plan: Plan, packed: Packed) -> Linked:
    return group.link(plan, packed.unpacked())


def _cut(plan: Plan, linked: Linked) -> Output:
    return serialise(group.cut(plan, linked))


def _word_model(plan: Plan) -> WordModel:
    assert plan.words
    assert plan.words.model
    return plan.words.model.loaded


def _failed(item: Packed | Linked | Failed, error: Exception) -> Failed:
    name = item.result.group if isinstance(item, Linked) else getattr(item, "name", "")
    ours = isinstance(error, ParaextError)
    return Failed(name, str(error) if ours else f"{type(error).__name__}: {error}")


def _totals(entries: Iterable[Record]) -> Record:
    counts = Counter(dict.fromkeys(Counts.__annotations__, 0))
    notices: Record = {"skipped": [], "warnings": [], "failed": []}
    for entry in entries:
        counts.update(entry["counts"])
        for kind, own in notices.items():
            own += entry[kind]
    return {"counts": dict(counts)} | notices
