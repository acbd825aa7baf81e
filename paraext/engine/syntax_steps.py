"""The steps that prepare linked sentences for fragments: parsing, and resolving pronouns."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from paraext.base.arrays import starts_of
from paraext.coref.entities import PRONOUNS
from paraext.coref.replacements import replace_pronouns
from paraext.engine.plan import FragmentStage, Syntax
from paraext.engine.word_steps import distinct_sentences, needs_word_links, updated_pairs
from paraext.model.batches import Batch
from paraext.model.results import Alignment
from paraext.model.sentences import Pair, Sentence
from paraext.trees import Parse

BLANK = Sentence("").with_parse(Parse([], [], [], [], []))


class LinkedText(NamedTuple):
    """Each document's sentences, and for each link the two of those that it joins."""

    documents: list[list[Sentence]]
    pairs: list[Pair]

    @classmethod
    def of(cls, batch: Batch, alignment: Alignment) -> "LinkedText":
        sentences = batch.sentences
        documents = [sentences[start:end] for start, end in pairwise(starts_of(batch.lengths))]
        return cls(documents, [(sentences[a], sentences[b]) for a, b in alignment.pairs.tolist()])

    def updated(self, new: Mapping[Sentence, Sentence]) -> "LinkedText":
        """Put new versions of some sentences in their places."""
        documents = [[new.get(old, old) for old in document] for document in self.documents]
        return LinkedText(documents, updated_pairs(self.pairs, new))

    def fragment_sources(self) -> list[Sentence]:
        """List the sentences that a fragment can come from."""
        return distinct_sentences(filter(needs_word_links, self.pairs))


def parse(stage: FragmentStage, text: LinkedText) -> LinkedText:
    """Parse the sentences that a fragment can come from, and those that their pronouns need."""
    syntax, sentences = stage.syntax, text.fragment_sources()
    if syntax.resolver:
        sentences = list(chain.from_iterable(_contexts(text, set(sentences), syntax.reach)))
    elif not stage.rule.parses:
        return text
    return text.updated(dict(zip(sentences, parse_sentences(syntax, sentences), strict=True)))


def resolve_pronouns(syntax: Syntax, text: LinkedText) -> LinkedText:
    """Replace pronouns by their antecedents, in the sentences that a fragment can come from."""
    if not syntax.resolver:
        return text
    sources = set(text.fragment_sources())
    resolved: dict[Sentence, Sentence] = {}
    for context in _contexts(text, sources, syntax.reach):
        replaced = replace_pronouns(context, syntax.resolver.loaded(context))
        resolved |= {old: new for old, new in zip(context, replaced, strict=True) if old in sources}
    return text.updated(resolved)


def parse_sentences(syntax: Syntax, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Give a parse to each of the sentences that has none, in one call of the parser."""
    unparsed = [sentence for sentence in sentences if sentence.known_parse is None]
    if not unparsed:
        return list(sentences)
    read = syntax.network.loaded.read(unparsed) if syntax.network else unparsed
    parsed = map(Sentence.with_parse, read, syntax.parser.loaded(read))
    new = dict(zip(unparsed, parsed, strict=True))
    return [new.get(sentence, sentence) for sentence in sentences]


def _contexts(
    text: LinkedText, sources: Collection[Sentence], reach: int | None
) -> Iterator[list[Sentence]]:
    """Yield each document that has one of the sources, as far as the resolver needs to read it."""
    for document in text.documents:
        if any(sentence in sources for sentence in document):
            yield document if reach is None else _within_reach(document, sources, reach)


def _within_reach(
    document: list[Sentence], sources: Collection[Sentence], reach: int
) -> list[Sentence]:
    """Blank each sentence that is neither a source nor shortly before a source's pronoun."""
    backwards, still_needed = [], 0
    for sentence in reversed(document):
        is_source = sentence in sources
        backwards.append(sentence if is_source or still_needed > 0 else BLANK)
        has_pronoun = is_source and not PRONOUNS.keys().isdisjoint(sentence.forms)
        still_needed = reach if has_pronoun else still_needed - 1
    return backwards[::-1]
