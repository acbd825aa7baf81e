"""Taking a corpus through a job into a run folder, from wherever an earlier attempt stopped."""

import logging
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from paraext import __version__, steps
from paraext.corpus import Corpus
from paraext.documents import Group
from paraext.errors import ParaextError
from paraext.files import Record
from paraext.jobs import Job, trained_on
from paraext.runs import folder as run_folder
from paraext.runs.ledger import Ledger
from paraext.runs.records import FILES, FORMAT_VERSION, WORD_MODEL, Output, failure, serialise
from paraext.stages import Stages
from paraext.words.hmm import WordModel
from paraext.workers import Workers

log = logging.getLogger("paraext")
LINKED = "linked.pickle"
# Takes the items, their total and how many were done before.
Progress = Callable[[Iterable[Any], int, int], Iterable[Any]]


def write_run(
    folder: Path, job: Job, corpus: Corpus, progress: Progress, *, overwrite: bool
) -> Record:
    """Returns the manifest of the finished run."""
    header = {"format_version": FORMAT_VERSION, "paraext": __version__, **job.header()}
    with run_folder.locked(folder):
        run_folder.check_free(folder, [], overwrite=overwrite)
        work = run_folder.begin(folder, header | {"input": corpus.digest}, overwrite=overwrite)
        if not run_folder.is_sealed(work):
            try:
                run_folder.seal(work, header | _work_through(job, corpus, work, progress))
            except BaseException:
                log.info("%s is unfinished; the same command carries on from here", folder)
                raise
        return run_folder.publish(folder)


def _work_through(job: Job, corpus: Corpus, work: Path, progress: Progress) -> Record:
    kinds = [kind for kind in FILES if kind != "fragments" or job.fragments]
    with closing(Ledger(work / run_folder.OUTPUT, [FILES[kind] for kind in kinds])) as ledger:
        if job.trains:
            outputs = _with_training(job, corpus, work, ledger.count, progress)
        else:
            _announce(ledger, corpus)
            task = partial(_output, job.stages, job.fragments)
            outputs = job.workers.map(task, corpus.after(ledger.count), _failure)
        for output in progress(outputs, len(corpus), ledger.count):
            entry = output._asdict()
            ledger.append({FILES[kind]: data for kind, data in entry.pop("lines").items()}, entry)
        ledger.sync()
        return _totals(ledger.entries())


def _announce(ledger: Ledger, corpus: Corpus) -> None:
    if ledger.count:
        log.info("carrying on after %d of %d groups", ledger.count, len(corpus))


def _output(stages: Stages, fragments: bool, group: Group) -> Output:
    return serialise(steps.run(stages, group, fragments=fragments))


def _failure(group: Group | steps.Linked, error: Exception) -> Output:
    name = group.name if isinstance(group, Group) else group.result.group
    ours = isinstance(error, ParaextError)
    return failure(name, str(error) if ours else f"{type(error).__name__}: {error}")


def _with_training(
    job: Job, corpus: Corpus, work: Path, done: int, progress: Progress
) -> Iterator[Output]:
    """Workers link the sentences. The word model needs all links, so the rest is done here."""
    if job.workers.executor:
        log.info("the word model is trained, and fragments are cut, in this process alone")
    with closing(Ledger(work / "linked", [LINKED])) as ledger:
        _announce(ledger, corpus)
        task: Callable[[Group], Any] = partial(steps.link, job.stages, fragments=True)
        found = job.workers.map(task, corpus.after(ledger.count), _failure)
        for linked in progress(found, len(corpus), ledger.count):
            ledger.append({LINKED: pickle.dumps(linked)}, {})

        path = work / run_folder.OUTPUT / WORD_MODEL
        if not path.exists():
            stored = map(pickle.loads, ledger.read(LINKED))
            trained_on(own for own in stored if isinstance(own, steps.Linked)).save(path)
        cut = partial(_cut, job.stages, WordModel.load(path))
        rest = map(pickle.loads, islice(ledger.read(LINKED), done, None))
        yield from Workers().map(cut, rest, _failure)


def _cut(stages: Stages, model: WordModel, linked: Any) -> Output:
    """`linked` is already an Output if its group has failed."""
    return linked if isinstance(linked, Output) else serialise(steps.cut(stages, linked, model))


def _totals(entries: Iterable[Record]) -> Record:
    names = "groups", "documents", "sentences", "rows", "links", "fragments"
    counts = Counter(dict.fromkeys(names, 0))
    notices: Record = {"skipped": [], "warnings": [], "failed": []}
    for entry in entries:
        counts.update(entry["counts"])
        for kind, own in notices.items():
            own += entry[kind]
    return {"counts": dict(counts)} | notices
