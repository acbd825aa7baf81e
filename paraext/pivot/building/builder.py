"""Building a table from parallel corpora and from the fragments of runs."""

import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from paraext import __version__
from paraext.base.arrays import starts_of
from paraext.base.errors import InputError, ParaextError, printable
from paraext.base.spool import Spool
from paraext.engine.workers import Workers
from paraext.files.reading import Record, digest, place
from paraext.files.writing import check_inputs_not_overwritten, check_target
from paraext.pivot import store
from paraext.pivot.building import checkpoints, slot_rules
from paraext.pivot.building.bitexts import (
    Bitext,
    EnglishSide,
    Line,
    batches,
    content_hash,
    english_sides,
    read_side,
)
from paraext.pivot.building.english_text import EnglishText
from paraext.pivot.building.phrase_pairs import (
    BatchPhrases,
    WordModelFiles,
    extract_phrase_pairs,
    train_word_model,
)
from paraext.pivot.building.probabilities import Counts
from paraext.pivot.building.run_fragments import (
    FragmentExtractor,
    PairInGroup,
    counted_once,
    read_fragments,
)
from paraext.pivot.building.slot_rules import PatternRows
from paraext.pivot.options import BuildOptions, PathName
from paraext.pivot.phrases import phrase_hash
from paraext.pivot.syntax.parsers import tree_parser
from paraext.runs.reader import Run
from paraext.runs.records import FILES
from paraext.text.tokens import tokenise

T = TypeVar("T")
Progress = Callable[[Iterable[Any], int], Iterable[Any]]


def build(
    path: PathName,
    bitexts: Iterable[Bitext | tuple[PathName, PathName]] = (),
    *,
    runs: Iterable[PathName] = (),
    overwrite: bool = False,
    executor: Executor | None = None,
    **options: Any,
) -> Record:
    """Write a paraphrase table, and return its `about`. The options are those of `pivot build`.

    An `executor` on this machine aligns and parses the batches of lines.
    """
    bitexts = [bitexts] if isinstance(bitexts, Bitext) else list(bitexts)
    if any(isinstance(bitext, str | os.PathLike) for bitext in bitexts):
        raise InputError("bitexts must be a list of pairs of paths")
    runs = [runs] if isinstance(runs, str | os.PathLike) else runs
    builder = Builder(BuildOptions(**options), Workers(executor, 2), lambda items, _: items)
    return builder.build(Path(path), [Bitext(*paths) for paths in bitexts], list(runs), overwrite)


class Builder:
    """The state of one build: its corpora and labels so far, and where it counts."""

    def __init__(self, options: BuildOptions, workers: Workers, progress: Progress) -> None:
        self._options = options
        self._workers = workers
        self._progress = progress
        self._labels: defaultdict[str, int] = defaultdict(count().__next__)
        self._corpora: list[Record] = []

    def build(
        self, path: Path, bitexts: list[Bitext], run_folders: list[PathName], overwrite: bool
    ) -> Record:
        """Count the phrase pairs of every corpus, pivot, write the table and return its `about`."""
        import duckdb

        _check_target(path, bitexts, overwrite)
        if not (bitexts or run_folders):
            raise InputError("give at least one --bitext or --run")
        runs = [Run(Path(folder)) for folder in run_folders]
        for run in runs:
            run.records("fragments")  # Fails for a run that has no such file.
        runs.sort(key=lambda run: digest(run.folder / FILES["fragments"]))
        # All input is read and checked before the slow work begins.
        sides = [
            (side, Spool(batches(read_side(side, self._options.encoding))))
            for side in english_sides(bitexts)
        ]
        with checkpoints.folder_for(path) as self._folder:
            scratch = self._folder / checkpoints.SCRATCH
            threads = self._workers.size if self._workers.executor else 1
            try:
                with closing(Counts(scratch, self._options, threads)) as self._counts:
                    self._english = EnglishText(scratch, self._counts)
                    self._add_bitexts(sides)
                    for run in runs:
                        self._add_run(run)
                    self._counts.pivot(len(bitexts), len(runs))
                    with store.creating(path) as database:
                        return self._write(database)
            except duckdb.OutOfMemoryException:
                raise ParaextError("counting needs more memory; raise --memory") from None
            except (duckdb.IOException, duckdb.FatalException, sqlite3.OperationalError) as error:
                raise OSError(f"cannot write in {path.parent}: {error}") from None

    def _add_bitexts(self, sides: list[tuple[EnglishSide, Spool[list[Line]]]]) -> None:
        options = self._options
        if options.labels != "none" and not all(side.trees for side, _ in sides):
            list(self._workers.map(_load_parser, [options]))
        models_by_side = [self._word_model_files(side) for side, _ in sides]
        distinct = {files.model: files for models in models_by_side for files in models}
        list(self._workers.map(partial(train_word_model, options.encoding), distinct.values()))
        for (side, line_batches), models in zip(sides, models_by_side, strict=True):
            self._add_side(side, line_batches, [files.model for files in models])

    def _word_model_files(self, side: EnglishSide) -> list[WordModelFiles]:
        """Name the word models of a side's corpora. Corpora that bring their links need none."""
        if side.links:
            return []
        files = []
        for foreign in side.foreign:
            inputs = self._options.encoding, content_hash(side.english), content_hash(foreign)
            model = checkpoints.path_for(self._folder, *inputs)
            files.append(WordModelFiles(side.english, foreign, model))
        return files

    def _add_side(
        self, side: EnglishSide, line_batches: Spool[list[Line]], models: list[Path]
    ) -> None:
        first_corpus = len(self._corpora)
        line_counts = [Counter(used=0, empty=0, overlong=0) for _ in side.foreign]
        extract = partial(extract_phrase_pairs, self._options, models)
        tasks = self._with_checkpoints(side.content_hashes, line_batches)
        results = self._workers.map(partial(checkpoints.load_or_compute, extract), tasks)
        batch: BatchPhrases
        for batch in self._progress(results, len(line_batches)):
            self._english.add_phrases(batch.english, batch.spans)
            self._english.add_sentences(batch.english)
            label_ids = self._label_ids(batch.labels)
            for k, (english, foreign, labels) in enumerate(batch.pairs):
                self._add_pairs(first_corpus + k, english, foreign, label_ids[labels])
                line_counts[k].update(batch.line_counts[k])
            for k, patterns in enumerate(batch.patterns):
                self._add_patterns(first_corpus + k, patterns)
        for foreign_path, counts in zip(side.foreign, line_counts, strict=True):
            names = {"english": side.english.name, "foreign": foreign_path.name}
            self._corpora.append(names | {"lines": dict(counts)})

    def _add_run(self, run: Run) -> None:
        """Count each phrase pair of a run in both directions, once for each distinct place."""
        corpus = len(self._corpora)
        for records in batches(run.records("sentences")):
            self._english.add_sentences([tokenise(record["text"]) for record in records])
        extract = FragmentExtractor(run, self._options)
        run_hashes = [*map(content_hash, run.files), "by place"]

        def found() -> Iterator[PairInGroup]:
            for task in self._with_checkpoints(run_hashes, batches(read_fragments(run))):
                in_groups, patterns = checkpoints.load_or_compute(extract, task)
                self._add_patterns(corpus, patterns)
                yield from in_groups

        for pairs in batches(counted_once(found())):
            phrases = [phrase for a, b, _ in pairs for phrase in (a, b)]
            hashes = np.array(list(map(phrase_hash, phrases)))
            lengths = list(map(len, phrases))
            self._english.add_phrases(phrases, np.stack([hashes, starts_of(lengths)[:-1], lengths]))
            partners = hashes.reshape(-1, 2)[:, ::-1].ravel()
            labels = self._label_ids([label for _, _, label in pairs]).repeat(2)
            differs = hashes != partners
            self._add_pairs(corpus, hashes[differs], partners[differs], labels[differs])
        fragments = run.manifest["counts"]["fragments"]
        self._corpora.append({"run": run.folder.resolve().name, "fragments": fragments})

    def _with_checkpoints(self, hashes: list[str], items: Iterable[T]) -> Iterator[tuple[Path, T]]:
        """Pair each batch with the file for its result. `hashes` are those of the input files."""
        inputs = self._options.record("build"), self._options.encoding, hashes
        return (
            (checkpoints.path_for(self._folder, *inputs, k), item) for k, item in enumerate(items)
        )

    def _label_ids(self, labels: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self._labels.__getitem__, labels), np.int64)

    def _add_pairs(self, corpus: int, *columns: np.ndarray) -> None:
        self._counts.add("pairs", np.full(len(columns[0]), corpus), *columns)

    def _add_patterns(self, corpus: int, patterns: PatternRows) -> None:
        self._counts.add("patterns", np.full(patterns.rows.shape[1], corpus), *patterns.rows)
        self._counts.add("wordings", patterns.hashes, np.array(patterns.keys, object))

    def _write(self, database: sqlite3.Connection) -> Record:
        counts = self._write_entries(database)
        store.insert(database, "ngrams", 2, self._counts.ngrams())
        store.insert(database, "spellings", 2, self._english.capitalised_spellings())
        if self._options.slots:
            database.executescript(store.RULES_SCHEMA)
            pairs = self._counts.pattern_pairs(slot_rules.MIN_SUPPORT)
            store.insert(database, "rules", 5, slot_rules.select_rules(pairs))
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

    def _write_entries(self, database: sqlite3.Connection) -> Counter[str]:
        """Write the phrases, their entries and the labels that those use, and count them."""
        counts = Counter(phrases=0, paraphrases=0)
        is_used = np.zeros(len(self._labels), bool)
        for (ids, starts, lengths, phrase_counts), (owners, *columns) in self._counts.phrases():
            texts = self._english.texts(starts, lengths)
            rows = zip(ids.tolist(), texts, phrase_counts.tolist(), strict=True)
            store.insert(database, "phrases", 3, rows)
            entries = np.rec.fromarrays(columns, dtype=store.ENTRY)
            packed = entries.tobytes()
            phrase_ids, sizes = np.unique(owners, return_counts=True)
            offsets = (starts_of(sizes) * store.ENTRY.itemsize).tolist()
            blobs = (packed[start:end] for start, end in pairwise(offsets))
            store.insert(database, "entries", 2, zip(phrase_ids.tolist(), blobs, strict=True))
            counts.update(phrases=len(phrase_ids), paraphrases=len(owners))
            is_used[entries["label"]] = True
        labels = ((k, label) for k, label in enumerate(self._labels) if is_used[k])
        store.insert(database, "labels", 2, labels)
        return counts


def _check_target(path: Path, bitexts: list[Bitext], overwrite: bool) -> None:
    check_inputs_not_overwritten(
        [Path(name) for bitext in bitexts for name in bitext if name], [path]
    )
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} must name a file, in a folder that exists")
    absolute = path.absolute()
    if printable(absolute) != str(absolute) or "?" in str(absolute):
        raise InputError(
            f"{place(absolute)}: counting needs a path that is UTF-8 and has no question mark; "
            "build the table elsewhere, and move it"
        )
    check_target(path, store.is_table)
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; pass --overwrite to replace it")


def _load_parser(options: BuildOptions) -> None:
    """Fail before any training if a worker cannot load the parser."""
    tree_parser(options.parser, options.stanza_models)
