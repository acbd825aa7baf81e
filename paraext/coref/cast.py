"""Which noun phrases are about the same entity, going by their names and nouns."""

from paraext.coref import lexicon, syntax
from paraext.coref.entities import AGREEING, Entity, Kind, name_kind, noun_kind
from paraext.coref.replacements import Mention
from paraext.model.sentences import Sentence

INDEFINITE = frozenset(["a", "an", "another"])


class Cast:
    """The entities met so far, by the words of their names and by their nouns."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, Kind], Entity] = {}
        self._parts: dict[str, Entity] = {}
        self._nouns: dict[tuple[str, bool], Entity] = {}

    def by_name(self, sentence: Sentence, label: Mention) -> Entity:
        """Find the entity that has this name, or add one."""
        parse, head = sentence.parse, label.end - 1
        words = [form.rstrip(".") for form in sentence.forms[label.start : label.end]]
        kind = "people" if parse.tags[head] == "NNPS" else name_kind(words)
        key = " ".join(words), kind
        entity = self._names.get(key) or self._namesake(words, kind)
        if entity is None:
            entity = Entity(kind, label, named=True)
        self._names[key] = self._parts[words[0]] = self._parts[words[-1]] = entity
        _refine(entity, "person" if kind == "name" and syntax.acts(parse, head) else kind)
        return entity

    def _namesake(self, words: list[str], kind: Kind) -> Entity | None:
        """Find the entity that a name of one word is short for."""
        entity = self._parts.get(words[0]) if len(words) == 1 else None
        return entity if entity and _compatible(entity.kind, kind) else None

    def by_noun(self, sentence: Sentence, label: Mention) -> Entity:
        """Find the entity that this noun refers back to, or add one, as for "a pilot"."""
        parse, head = sentence.parse, label.start
        key = _noun_key(sentence, head)
        lemma, plural = key
        determiners = [sentence.forms[word] for word in parse.dependents(head, "det")]
        entity = self._nouns.get(key)
        if entity and entity.named:
            same = determiners == ["the"] and not parse.dependents(head, "amod", "compound", "prep")
        else:
            same = INDEFINITE.isdisjoint(determiners)
        if entity is None or not same:
            entity = self._nouns[key] = Entity(noun_kind(lemma, plural), label)
        if entity.kind in ("thing", "agent") and syntax.acts(parse, head):
            entity.kind = "creature"
        return entity

    def equate(self, first: Entity, second: Entity, sentence: Sentence, word: int) -> Entity | None:
        """Merge a name and a noun, such as "Ann" and "a pilot", in either order.

        `word` heads the second. Returns the named entity, or None if the two cannot be one.
        """
        if first.named == second.named or not _compatible(first.kind, second.kind):
            return None
        name, noun = (first, second) if first.named else (second, first)
        noun_head = word if noun is second else syntax.described(sentence.parse, word)
        key = _noun_key(sentence, noun_head)
        if noun.kind not in ("thing", "agent") or key[0] in lexicon.PLACES:
            _refine(name, noun.kind)
        self._nouns[key] = name
        return name


def _refine(entity: Entity, kind: Kind) -> None:
    """Narrow the entity's kind, if `kind` says more."""
    if entity.kind == "name" or (entity.kind == "person" and kind in ("he", "she")):
        entity.kind = kind


def _noun_key(sentence: Sentence, word: int) -> tuple[str, bool]:
    return sentence.parse.lemmas[word], sentence.parse.tags[word] in ("NNS", "NNPS")


def _compatible(a: Kind, b: Kind) -> bool:
    """Tell whether some pronoun agrees with both kinds."""
    return any(gender in AGREEING[b] for gender in AGREEING[a])
