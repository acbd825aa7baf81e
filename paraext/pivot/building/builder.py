"""Building a table from parallel corpora and from the fragments of runs."""

import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from paraext import __version__
from paraext.base.arrays import starts_of
from paraext.base.errors import InputError, ParaextError, printable
from paraext.base.spool import Spool
from paraext.engine.workers import Workers
from paraext.files.reading import Record, digest, place
from paraext.files.writing import check_spares, check_target
from paraext.pivot import store
from paraext.pivot.building import checkpoints as unfinished
from paraext.pivot.building import slot_rules as rules
from paraext.pivot.building.bitexts import (
    Bitext,
    Line,
    Name,
    Side,
    batches,
    content,
    read_side,
    sides_of,
)
from paraext.pivot.building.english_text import English
from paraext.pivot.building.phrase_pairs import mine, train_model
from paraext.pivot.building.probabilities import Counts
from paraext.pivot.building.run_fragments import Harvester, cut_from
from paraext.pivot.options import BuildOptions
from paraext.pivot.phrases import phrase_hash
from paraext.pivot.syntax.parsers import tree_parser
from paraext.runs.reader import Run
from paraext.runs.records import FILES
from paraext.text.tokens import tokenise

T = TypeVar("T")
Progress = Callable[[Iterable[Any], int], Iterable[Any]]


def build(
    path: Name,
    bitexts: Iterable[Bitext | tuple[Name, Name]] = (),
    *,
    runs: Iterable[Name] = (),
    overwrite: bool = False,
    executor: Executor | None = None,
    **options: Any,
) -> Record:
    """Write a paraphrase table, and return its `about`. The options are those of `pivot build`.

    An `executor` on this machine aligns and parses the batches of lines.
    """
    bitexts = [bitexts] if isinstance(bitexts, Bitext) else list(bitexts)
    if any(isinstance(own, str | os.PathLike) for own in bitexts):
        raise InputError("bitexts must be a list of pairs of paths")
    runs = [runs] if isinstance(runs, str | os.PathLike) else runs
    builder = Builder(BuildOptions(**options), Workers(executor, 2), lambda items, _: items)
    return builder.build(Path(path), [Bitext(*own) for own in bitexts], list(runs), overwrite)


class Builder:
    def __init__(self, options: BuildOptions, workers: Workers, progress: Progress) -> None:
        self._options, self._workers, self._progress = options, workers, progress
        self._labels: defaultdict[str, int] = defaultdict(count().__next__)
        self._corpora: list[Record] = []

    def build(self, path: Path, bitexts: list[Bitext], runs: list[Name], overwrite: bool) -> Record:
        import duckdb

        _check_target(path, bitexts, overwrite)
        if not (bitexts or runs):
            raise InputError("give at least one --bitext or --run")
        opened = [Run(Path(folder)) for folder in runs]
        for run in opened:
            run.records("fragments")
        opened.sort(key=lambda run: digest(run.folder / FILES["fragments"]))
        # All input is read and checked before the slow work begins.
        sides = [
            (side, Spool(batches(read_side(side, self._options.encoding))))
            for side in sides_of(bitexts)
        ]
        with unfinished.folder_for(path) as self._folder:
            scratch = self._folder / unfinished.SCRATCH
            threads = self._workers.size if self._workers.executor else 1
            try:
                with closing(Counts(scratch, self._options, threads)) as self._counts:
                    self._english = English(scratch, self._counts)
                    self._add_bitexts(sides)
                    for run in opened:
                        self._add_run(run)
                    self._counts.pivot(len(bitexts), len(runs))
                    with store.creating(path) as database:
                        return self._write(database)
            except duckdb.OutOfMemoryException:
                raise ParaextError("counting needs more memory; raise --memory") from None
            except (duckdb.IOException, duckdb.FatalException, sqlite3.OperationalError) as error:
                raise OSError(f"cannot write in {path.parent}: {error}") from None

    def _add_bitexts(self, sides: list[tuple[Side, Spool[list[Line]]]]) -> None:
        options = self._options
        if options.labels != "none" and not all(side.trees for side, _ in sides):
            list(self._workers.map(_load_parser, [options]))
        models = [
            [self._model(side.english, foreign) for foreign in side.foreign if not side.links]
            for side, _ in sides
        ]
        untrained = {paths[2]: paths for own in models for paths in own}.values()
        list(self._workers.map(partial(train_model, options.encoding), untrained))
        for (side, lines), own in zip(sides, models, strict=True):
            first, totals = (
                len(self._corpora),
                [Counter(used=0, empty=0, overlong=0) for _ in side.foreign],
            )
            task = partial(mine, options, [paths[2] for paths in own])
            done = self._workers.map(
                partial(unfinished.once, task), self._tasks(side.contents, lines)
            )
            for mined in self._progress(done, len(lines)):
                self._english.add_phrases(mined.english, mined.spans)
                self._english.add_sentences(mined.english)
                numbers = self._numbered(mined.labels)
                for k, (english, foreign, labels) in enumerate(mined.pairs):
                    self._add_pairs(first + k, english, foreign, numbers[labels])
                    totals[k].update(mined.counts[k])
                for k, seen in enumerate(mined.rules):
                    self._add_rules(first + k, seen)
            for foreign_path, total in zip(side.foreign, totals, strict=True):
                names = {"english": side.english.name, "foreign": foreign_path.name}
                self._corpora.append(names | {"lines": dict(total)})

    def _model(self, english: Path, foreign: Path) -> tuple[Path, Path, Path]:
        recipe = self._options.encoding, content(english), content(foreign)
        return english, foreign, unfinished.piece(self._folder, *recipe)

    def _tasks(self, source: list[str], items: Iterable[T]) -> Iterator[tuple[Path, T]]:
        """Each item with the file for its result."""
        recipe = self._options.record("build"), self._options.encoding, source
        return ((unfinished.piece(self._folder, *recipe, k), own) for k, own in enumerate(items))

    def _add_run(self, run: Run) -> None:
        corpus = len(self._corpora)
        for batch in batches(run.records("sentences")):
            self._english.add_sentences([tokenise(record["text"]) for record in batch])
        task = partial(unfinished.once, Harvester(run, self._options))
        tasks = self._tasks([content(path) for path in run.files], batches(cut_from(run)))
        for phrases, seen in map(task, tasks):
            sides = [side for own in phrases for side in own[:2]]
            hashes, lengths = np.array(list(map(phrase_hash, sides))), list(map(len, sides))
            self._english.add_phrases(sides, np.stack([hashes, starts_of(lengths)[:-1], lengths]))
            partners = hashes.reshape(-1, 2)[:, ::-1].ravel()
            labels, kept = self._numbered([own[2] for own in phrases]).repeat(2), hashes != partners
            self._add_pairs(corpus, hashes[kept], partners[kept], labels[kept])
            self._add_rules(corpus, seen)
        fragments = run.manifest["counts"]["fragments"]
        self._corpora.append({"run": run.folder.resolve().name, "fragments": fragments})

    def _add_rules(self, corpus: int, seen: rules.Seen) -> None:
        self._counts.add("patterns", np.full(seen.rows.shape[1], corpus), *seen.rows)
        self._counts.add("wordings", seen.hashes, np.array(seen.texts, object))

    def _numbered(self, labels: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self._labels.__getitem__, labels), np.int64)

    def _add_pairs(self, corpus: int, *columns: np.ndarray) -> None:
        self._counts.add("pairs", np.full(len(columns[0]), corpus), *columns)

    def _write(self, database: sqlite3.Connection) -> Record:
        counts, used = Counter(phrases=0, paraphrases=0), np.zeros(len(self._labels), bool)
        for (ids, starts, lengths, times), (owners, *columns) in self._counts.phrases():
            texts = self._english.texts(starts, lengths)
            store.insert(
                database, "phrases", 3, zip(ids.tolist(), texts, times.tolist(), strict=True)
            )
            packed = np.rec.fromarrays(columns, dtype=store.ENTRY).tobytes()
            phrases, sizes = np.unique(owners, return_counts=True)
            ends = (starts_of(sizes) * store.ENTRY.itemsize).tolist()
            blobs = map(packed.__getitem__, map(slice, ends, ends[1:]))
            store.insert(database, "entries", 2, zip(phrases.tolist(), blobs, strict=True))
            counts.update(phrases=len(phrases), paraphrases=len(owners))
            used[columns[1]] = True
        store.insert(
            database, "labels", 2, (own for own in enumerate(self._labels) if used[own[0]])
        )
        store.insert(database, "ngrams", 2, self._counts.ngrams())
        store.insert(database, "spellings", 2, self._english.capitalised())
        if self._options.slots:
            database.executescript(store.RULES)
            store.insert(database, "rules", 5, rules.chosen(self._counts.rules(rules.LEAST)))
            counts["rules"] = database.execute("SELECT count(*) FROM rules").fetchone()[0]
        about = {
            "format_version": store.FORMAT_VERSION,
            "paraext": __version__,
            "settings": self._options.record("build"),
            "corpora": self._corpora,
            "counts": {**counts, "words": self._english.size},
        }
        store.insert(database, "about", 1, [[json.dumps(about)]])
        return about


def _check_target(path: Path, bitexts: list[Bitext], overwrite: bool) -> None:
    check_spares([Path(name) for own in bitexts for name in own if name], [path])
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} must name a file, in a folder that exists")
    if printable(whole := path.absolute()) != str(whole) or "?" in str(whole):
        raise InputError(
            f"{place(whole)}: counting needs a path that is UTF-8 and has no question mark; "
            "build the table elsewhere, and move it"
        )
    check_target(path, store.is_table)
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; pass --overwrite to replace it")


def _load_parser(options: BuildOptions) -> None:
    tree_parser(options.parser, options.stanza_models)
