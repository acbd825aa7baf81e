"""The first pass over a corpus, which finds its rewordings before any word is linked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

from paraext.base.spool import Spool
from paraext.engine.plan import SentenceStage
from paraext.engine.planning import make_plan
from paraext.engine.sentence_steps import align_sentences, encode, usable_documents
from paraext.engine.settings import Settings
from paraext.engine.workers import Workers
from paraext.inputs.pairs import NamedPair
from paraext.matching.order import in_working_order
from paraext.model.documents import Group
from paraext.model.sentences import Rewordings
from paraext.rewordings.counting import (
    Counts,
    WordedLink,
    count_places,
    is_comparable,
    worded_links,
)
from paraext.rewordings.learning import RewordingIndex, learn_rewordings
from paraext.rewordings.stretches import Words
from paraext.text.tokens import forms_of

T = TypeVar("T")


class Survey(NamedTuple):
    """What the first pass finds in a group: its places of rewording, and the forms of its words."""

    counts: list[Counts]
    vocabulary: list[str]


def rewordings_by_group(
    items: Iterable[T],
    group_of: Callable[[T], Group],
    workers: Workers,
    watch: Callable[[Iterator[Survey]], Iterable[Survey]] = iter,
) -> Iterator[Rewordings]:
    """Learn the rewordings of all groups, and yield for each those that it has the words of.

    A group's result depends on the other groups through these alone. One that fails here adds no
    counts, and is reported by the second pass.
    """
    found = workers.map(partial(_survey, group_of), items, lambda *_: Survey([], []))
    surveys = Spool(watch(found))
    index = RewordingIndex(learn_rewordings(survey.counts for survey in surveys))
    return (index.within(survey.vocabulary) for survey in surveys)


def rewordings_of_pairs(pairs: Iterable[NamedPair]) -> Rewordings:
    """Learn the rewordings of pairs of sentences that a user brings."""
    links = (
        WordedLink(Words(given.pair[0]), Words(given.pair[1]), given.origins)
        for given in pairs
        if is_comparable(given.pair)
    )
    return learn_rewordings(count_places([link]) for link in links)


def _survey(group_of: Callable[[T], Group], item: T) -> Survey:
    """Count a group's rewordings.

    They stand between equal words, so sentences that are linked by shared words have them all.
    That needs no model, whichever one the job has.
    """
    group = group_of(item)
    documents = [replace(document, vectors=None) for document in usable_documents(group)[0]]
    if len(documents) < 2:
        return Survey([], [])
    documents = in_working_order(documents)
    stage = _lexical_stage()
    encoded = encode(stage, documents, group.verdicts)
    alignment, _ = align_sentences(stage, encoded)
    counts = count_places(worded_links(documents, alignment.pairs.tolist()))
    chunks = {
        chunk for document in documents for text in document.sentences for chunk in text.split()
    }
    return Survey(counts, list(set(forms_of(" ".join(chunks)))))


@cache
def _lexical_stage() -> SentenceStage:
    stage = make_plan(Settings(similarity="lexical"), "align").sentences
    assert stage
    return stage
