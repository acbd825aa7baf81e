"""The stages below the link: parses, pronouns, word links and fragments."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from paraext.coref import aliases
from paraext.coref.crossing import across
from paraext.coref.entities import PRONOUNS
from paraext.coref.replacements import replace_pronouns
from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import Cutting, Plan, Syntax, WordLinking
from paraext.model.batches import Batch
from paraext.model.sentences import Origin, Pair, Sentence
from paraext.text.tokens import fold
from paraext.trees import Parse
from paraext.words.aligned import AlignedPairs
from paraext.words.links import AlignedPair, WordLinks

BLANK = Sentence("").with_parse(Parse([], [], [], [], []))


def parsed(syntax: Syntax, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Parse those of the sentences that have no parse yet."""
    bare = [sentence for sentence in sentences if sentence.known_parse is None]
    if not bare:
        return list(sentences)
    read = syntax.network.loaded.read(bare) if syntax.network else bare
    parses = syntax.parser.loaded(read)
    new = {old: now.with_parse(parse) for old, now, parse in zip(bare, read, parses, strict=True)}
    return [new.get(sentence, sentence) for sentence in sentences]


def analysed(cutting: Cutting, documents: list[list[Sentence]], pairs: list[Pair]) -> list[Pair]:
    """The pairs, with pronouns replaced. Only what a fragment can come from is parsed."""
    syntax, linked = cutting.syntax, _members([pair for pair in pairs if not barren(pair)])
    new: dict[Sentence, Sentence] = {}
    if syntax.resolver:
        needed = set(linked)
        documents = [own for own in documents if not needed.isdisjoint(own)]
        contexts = (own for text in documents for own in _context(text, needed, syntax.reach))
        ready = iter(parsed(syntax, list(contexts)))  # In one call, which is quicker.
        for document in documents:
            own = list(islice(ready, len(document)))
            resolved = replace_pronouns(own, syntax.resolver.loaded(own))
            new.update(pair for pair in zip(document, resolved, strict=True) if pair[0] in needed)
    elif cutting.rule.parses:
        new.update(zip(linked, parsed(syntax, linked), strict=True))
    return _renewed(pairs, new)


def _context(document: list[Sentence], needed: set[Sentence], reach: int | None) -> list[Sentence]:
    """With a blank for each sentence that is neither needed nor shortly before a needed pronoun."""
    if reach is None:
        return document
    kept, left = [], 0
    for sentence in reversed(document):
        kept.append(sentence if sentence in needed or left > 0 else BLANK)
        asks = sentence in needed and not PRONOUNS.keys().isdisjoint(sentence.forms)
        left = reach if asks else left - 1
    return kept[::-1]


def barren(pair: Pair) -> bool:
    """Whether there is no more to learn of the pair from its words."""
    a, b = pair[0].words, pair[1].words
    same = len(a) == len(b) and list(map(fold, a)) == list(map(fold, b))
    return same or too_long(pair) or not (a and b)


def linked_words(words: WordLinking, pairs: list[Pair]) -> Iterator[tuple[Pair, WordLinks]]:
    """Each pair, with the word vectors that it needed, and its links."""
    short = [pair for pair in pairs if not too_long(pair)]
    if words.encoder and (bare := [s for s in _members(short) if s.word_vectors is None]):
        encoded = words.encoder.loaded.encode(Batch.of(bare), words=True).attached(bare)
        new = dict(zip(bare, encoded, strict=True))
        pairs, short = _renewed(pairs, new), _renewed(short, new)
    model = words.model.loaded if words.model else None
    links = dict(zip(short, words.aligner(short, model), strict=True))
    return ((pair, links.get(pair) or _unlinked(pair)) for pair in pairs)


def worded(plan: Plan, pairs: list[Pair], origins: list[tuple[Origin, Origin]]) -> AlignedPairs:
    """Link the words of the pairs, and give them the names that those links show."""
    assert plan.words
    if plan.network:
        members = _members(pairs)
        pairs = _renewed(pairs, dict(zip(members, plan.network.loaded.read(members), strict=True)))
    linked = zip(linked_words(plan.words, pairs), origins, strict=True)
    found = [AlignedPair(*pair, links, places) for (pair, links), places in linked]
    if plan.cutting and plan.cutting.rule.crosses and plan.cutting.syntax.resolver:
        found = aliases.with_aliases(aliases.learn(found), found)
        found = [AlignedPair(*across(a, b, links), links, places) for a, b, links, places in found]
    return AlignedPairs(found)


def too_long(pair: Pair) -> bool:
    return max(len(side.words) for side in pair) > MOST_WORDS


def _members(pairs: list[Pair]) -> list[Sentence]:
    return list(dict.fromkeys(sentence for pair in pairs for sentence in pair))


def _renewed(pairs: list[Pair], new: dict[Sentence, Sentence]) -> list[Pair]:
    return [(new.get(a, a), new.get(b, b)) for a, b in pairs]


def _unlinked(pair: Pair) -> WordLinks:
    a, b = (np.full(len(side.words), -1.0) for side in pair)
    return WordLinks(np.empty((0, 2), np.int64), np.empty(0), a, b)
