"""The relations of a table's paraphrases, by the default judge."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from paraext.meaning.chances import relations_of
from paraext.model.sentences import Sentence
from paraext.pivot.lookup.meaning_check import Checker
from paraext.pivot.records import Paraphrase

AT_ONCE = 2000


def with_relations(entries: Iterable[Paraphrase]) -> Iterator[Paraphrase]:
    check, entries = Checker(), iter(entries)
    while block := list(islice(entries, AT_ONCE)):
        sentence = cache(Sentence)  # A phrase is encoded once for all its paraphrases.
        checked = check([(sentence(own.phrase), sentence(own.paraphrase)) for own in block])
        for own, relation in zip(block, relations_of(checked.chances), strict=True):
            yield replace(own, relation=relation)
