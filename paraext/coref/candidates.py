"""A document's noun phrases and pronouns, with those that share a name or a noun joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from paraext.coref import lexicon, syntax
from paraext.coref.cast import Cast
from paraext.coref.entities import PRONOUNS, Entity, Gender, Kind
from paraext.coref.replacements import Mention
from paraext.model.sentences import Sentence
from paraext.trees import NOUNS

LONGEST_NAME = 5
QUOTES = frozenset(["“", "``", "”", "''", '"'])
VAGUE = lexicon.INDEFINITES | lexicon.QUANTIFIERS | lexicon.DEMONSTRATIVES


@dataclass(eq=False, slots=True)
class Candidate:
    """A noun phrase, which has an `entity`, or a pronoun, which has a `gender`.

    `word` is its head, and `label` the words that could replace a pronoun. `belief` gives the
    probability of each entity that it may stand for.
    """

    sentence: int
    word: int
    role: str
    quoted: bool
    entity: Entity | None = None
    label: Mention | None = None
    named: bool = False
    gender: Gender | None = None
    belief: dict[Entity, float] = field(default_factory=dict)


def find_candidates(sentences: Sequence[Sentence]) -> list[list[Candidate]]:
    """List each sentence's noun phrases and pronouns, in the order of their head words."""
    cast = Cast()
    return [
        list(_in_sentence(cast, sentence, index, quoted))
        for index, (sentence, quoted) in enumerate(zip(sentences, _quoted(sentences), strict=True))
    ]


def _quoted(sentences: Sequence[Sentence]) -> Iterator[list[bool]]:
    """Yield, for each sentence, whether each word stands between double quotes."""
    inside = False
    for sentence in sentences:
        if QUOTES.isdisjoint(sentence.words):
            yield [inside] * len(sentence.words)
            continue
        flags = []
        for index, word in enumerate(sentence.words):
            if word in ("“", "``", "”", "''"):
                inside = word in ("“", "``")
            elif word == '"':
                inside = index == 0 or (not inside and index < len(sentence.words) - 1)
            flags.append(inside)
        yield flags


def _in_sentence(
    cast: Cast, sentence: Sentence, index: int, quoted: list[bool]
) -> Iterator[Candidate]:
    """Yield the candidates of sentence `index`. "Ann and Bob" also gives one for the two."""
    parse = sentence.parse
    nouns: dict[int, Candidate] = {}
    coordinated = {parse.heads[word] for word, name in enumerate(parse.relations) if name == "cc"}
    for word, (form, pos) in enumerate(zip(sentence.forms, parse.pos, strict=True)):
        gender = PRONOUNS.get(form)
        if not (gender or ((pos in NOUNS or form in VAGUE) and _heads_phrase(sentence, word))):
            continue
        candidate = Candidate(index, word, syntax.role(parse, word), quoted[word])
        if gender:
            candidate.gender = gender
        else:
            if pos == "PROPN" and not sentence.words[word].islower():
                candidate.label = Mention(index, _name_start(sentence, word), word + 1)
                candidate.named = True
                entity = cast.by_name(sentence, candidate.label)
            elif pos in NOUNS and form not in lexicon.INDEFINITES:
                candidate.label = Mention(index, word, word + 1)
                entity = cast.by_noun(sentence, candidate.label)
            else:
                entity = Entity(_vague_kind(form))
            described = nouns.get(syntax.described(parse, word))
            if described and described.entity:
                merged = cast.equate(described.entity, entity, sentence, word)
                if merged:
                    entity = described.entity = merged
                    described.belief = {merged: 1.0}
            candidate.entity = entity
            candidate.belief = {entity: 1.0}
            nouns[word] = candidate
        yield candidate
        if word in coordinated and parse.dependents(word, "conj"):
            both = Entity("pair")
            yield Candidate(index, word, candidate.role, quoted[word], both, belief={both: 1.0})


def _heads_phrase(sentence: Sentence, word: int) -> bool:
    """Tell whether a noun, or a vague word such as "someone", heads a possible antecedent."""
    parse, form = sentence.parse, sentence.forms[word]
    if parse.pos[word] in NOUNS:
        return (
            parse.relations[word] not in ("compound", "amod", "advmod", "punct", "case")
            and parse.lemmas[word] not in lexicon.TIMES
            and form[:1].isalpha()
        )
    return parse.relations[word] in ("nsubj", "obj", "pobj") and (
        form in lexicon.INDEFINITES
        or form in lexicon.QUANTIFIERS
        or (form in lexicon.DEMONSTRATIVES and not parse.tags[word].startswith("W"))
    )


def _vague_kind(form: str) -> Kind:
    if form in lexicon.INDEFINITES:
        return "person"
    return "things" if form in lexicon.QUANTIFIERS else "thing"


def _name_start(sentence: Sentence, head: int) -> int:
    """Find the first word of the name that ends at `head`."""
    parse, words = sentence.parse, sentence.words
    start = head
    while start > max(0, head - LONGEST_NAME):
        hyphen = start > 1 and words[start - 1] == "-" and not sentence.spaced[start - 1]
        before = start - 2 if hyphen else start - 1
        inside = parse.relations[before] == "compound" and before < parse.heads[before] <= head
        if not (words[before][:1].isupper() and (hyphen or inside)):
            break
        start = before
    return start
