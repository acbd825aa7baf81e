"""The Python interface to the pipeline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, Unpack, cast

from paraext.base.spool import Spool
from paraext.engine import pairs as given_pairs
from paraext.engine.flow import process_all
from paraext.engine.group import process_sentences, process_words
from paraext.engine.keywords import Keywords, Location
from paraext.engine.learning import rewordings_by_group
from paraext.engine.plan import Plan
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.engine.workers import Workers, usable_cores
from paraext.inputs.objects import group_of, groups_of
from paraext.inputs.pairs import make_pairs
from paraext.inputs.store import ReaderKeywords
from paraext.model.documents import Documents, Group, Table, Vectors
from paraext.model.results import Related, Result

Groups = Mapping[str, Documents] | Iterable[Group | tuple[str, Documents]] | Location | Table
Pairs = Iterable[Sequence[str | Sequence[str]] | Mapping[str, Any]]


class Pipeline:
    """Keeps the models loaded for many groups. The options are those of the command line.

    One pipeline may be shared between threads, and pickles without its models.
    """

    def __init__(self, **options: Unpack[Keywords]) -> None:
        given = cast(dict[str, Any], options)
        if misplaced := sorted(given.keys() & ReaderKeywords.__optional_keys__):
            raise TypeError(f"{misplaced[0]} is an option of read_corpus; pass on what that gives")
        self._settings = Settings(**given)
        # A caller's vectors are no static table's, and are compared as a transformer's are.
        instead = {"static": "hybrid", "lexical": "vec"}.get(self._settings.similarity)
        self._with_vectors = self._settings
        if instead and given.get("similarity") is None:
            self._with_vectors = replace(self._settings, similarity=instead)
        self._was_given_learn = given.get("learn") is not None
        self._plans: dict[tuple[str, bool, bool], Plan] = {}

    def align(self, documents: Documents | Group, *, vectors: Vectors | None = None) -> Result:
        """Align one group, and return its table and links."""
        return next(self.align_groups([group_of(documents, vectors=vectors)]))

    def extract(self, documents: Documents | Group, *, vectors: Vectors | None = None) -> Result:
        """Align one group, and return its table, links and fragments."""
        return next(self.extract_groups([group_of(documents, vectors=vectors)]))

    def align_groups(self, groups: Groups, *, executor: Executor | None = None) -> Iterator[Result]:
        """Align each group of a dict by name, of (name, documents) pairs, a table or a path.

        An `executor` gets a task for each group, at most 64 at a time. Results come in order.
        """
        return self._stream(groups, executor, "align")

    def extract_groups(
        self, groups: Groups, *, executor: Executor | None = None
    ) -> Iterator[Result]:
        """Extract from each group, with the arguments of `align_groups`.

        Rewordings are first learnt from all groups. Those of an iterator each learn alone, and so
        are not read ahead, unless `learn="corpus"` is given.
        """
        return self._stream(groups, executor, "extract")

    def relate(self, pairs: Pairs) -> list[Related]:
        """Say how the sides of each pair relate, or those of each of its `spans`.

        A pair is two texts, two lists of tokens, or a dict like a line of a pair file.
        """
        plan = self._plan("relate")
        given = given_pairs.with_languages(plan, list(make_pairs(pairs)))
        by_pair = process_all(plan, given, given_pairs.prepare, given_pairs.relate, Workers())
        return list(chain.from_iterable(cast(Iterator[list[Related]], by_pair)))

    def _plan(self, command: str, parsed: bool = False, vectors: bool = False) -> Plan:
        key = command, parsed, vectors
        if key not in self._plans:
            settings = self._with_vectors if vectors else self._settings
            self._plans[key] = make_plan(settings, command, parsed=parsed)
        return self._plans[key]

    def _stream(self, groups: Groups, executor: Executor | None, command: str) -> Iterator[Result]:
        workers = Workers(executor, threads=1 if executor else usable_cores())
        read = groups_of(groups, translations=self._settings.translations)
        # An iterator may never end, so it is read ahead only on request.
        is_stream = isinstance(groups, Iterator) and not self._was_given_learn
        for (parsed, vectors), alike in groupby(read, _has_parses_and_vectors):
            plan = self._plan(command, parsed, vectors)
            if is_stream and plan.learns_from("corpus"):
                plan = plan.learning_from("group")
            yield from _results(plan, alike, workers)


def _has_parses_and_vectors(group: Group) -> tuple[bool, bool]:
    """Say whether all of a group's documents bring parses, and whether all bring vectors."""
    if not group.documents:
        return False, False
    return (
        all(document.parses is not None for document in group.documents),
        all(document.vectors is not None for document in group.documents),
    )


def _results(plan: Plan, groups: Iterable[Group], workers: Workers) -> Iterator[Result]:
    if not workers.executor:
        plan.load(sentences=False)
    if plan.learns_from("corpus"):
        stored = Spool(groups)
        learnt = rewordings_by_group(stored, _itself, workers)
        groups = (replace(group, rewordings=next(learnt)) for group in stored)
    results = process_all(plan, groups, process_sentences, process_words, workers)
    yield from cast(Iterator[Result], results)


def _itself(group: Group) -> Group:
    return group


def align(
    documents: Documents | Group, *, vectors: Vectors | None = None, **options: Unpack[Keywords]
) -> Result:
    """Align one group: a list of texts or of sentence lists, or a dict of them by name.

    `vectors`, in the encoder's place, has an array for each document with a row for each sentence.
    """
    return Pipeline(**options).align(documents, vectors=vectors)


def extract(
    documents: Documents | Group, *, vectors: Vectors | None = None, **options: Unpack[Keywords]
) -> Result:
    """Align one group, as `align` does, and cut paraphrase fragments from its links."""
    return Pipeline(**options).extract(documents, vectors=vectors)


def relate(pairs: Pairs, **options: Unpack[Keywords]) -> list[Related]:
    """Give each pair of texts a `relation`, `meaning` and `wording`. See `Pipeline.relate`."""
    return Pipeline(**options).relate(pairs)
