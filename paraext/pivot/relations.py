"""The relations of a table's paraphrases, by the default judge."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from paraext.engine.analysis import worded
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.meaning.relating import of_spans
from paraext.model.results import Relation
from paraext.model.sentences import Sentence
from paraext.pivot.table import Paraphrase

AT_ONCE = 2000


def with_relations(entries: Iterable[Paraphrase]) -> Iterator[tuple[Paraphrase, Relation | None]]:
    plan, entries = make_plan(Settings(), "relate"), iter(entries)
    assert plan.judging
    while block := list(islice(entries, AT_ONCE)):
        sentence = cache(Sentence)  # A phrase is encoded once for all its paraphrases.
        pairs = [(sentence(own.phrase), sentence(own.paraphrase)) for own in block]
        spans = [[((0, len(a.words)), (0, len(b.words)))] for a, b in pairs]
        found = worded(plan, pairs, [(("a", 0), ("b", 0))] * len(pairs))
        judged = of_spans(plan.judging.loaded, found, spans)
        yield from zip(block, (relation for relation, _ in judged), strict=True)
