"""The names and descriptions under which a group's documents know one person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations

from paraext.coref import lexicon
from paraext.model.sentences import Sentence
from paraext.words.links import AlignedPair

PERSONS = lexicon.MALE | lexicon.FEMALE | lexicon.PEOPLE
ROLES = frozenset(["nsubj", "obj", "iobj", "pobj", "poss", "conj"])
SURE = 0.5
AS_ITS_NAME = 0.9  # The chance that an alias links to its name.
LEAST_SEEN, LEAST_SHARE = 2, 0.4


def learn(pairs: Sequence[AlignedPair]) -> dict[str, str]:
    """For each alias, the name that it stands for. Both are in lower case.

    Two mentions are of one person if linked sentences keep having one in the place of the other,
    and no sentence has the two as different parties.
    """
    sentences = dict.fromkeys(sentence for pair in pairs for sentence in (pair.a, pair.b))
    mentions = {sentence: _mentions(sentence) for sentence in sentences}
    apart = {
        frozenset(two) for own in mentions.values() for two in combinations(set(own.values()), 2)
    }
    met: dict[tuple[str, str], set[Sentence]] = defaultdict(set)
    partnered: dict[str, set[Sentence]] = defaultdict(set)
    for pair in pairs:
        for own, other, alias, name in _counterparts(pair, mentions):
            partnered[alias].add(own)
            if alias not in other.forms and name not in own.forms:
                met[alias, name].add(own)
    names = Counter(
        form
        for own, found in mentions.items()
        for word, form in found.items()
        if own.parse.pos[word] == "PROPN" and form not in PERSONS
    )
    aliases: dict[str, str] = {}
    for alias, name in sorted(met, key=lambda two: (-len(met[two]), two)):
        seen = min(len(met[alias, name]), len(met.get((name, alias), ())))
        enough = seen >= max(LEAST_SEEN, LEAST_SHARE * len(partnered[alias]))
        commoner = (names[name], name) > (names[alias], alias) and names[name]
        distinct = frozenset((alias, name)) in apart or _of_two_genders(alias, name)
        if enough and commoner and not distinct:
            aliases.setdefault(alias, name)
    return {alias: _final(name, aliases) for alias, name in aliases.items()}


def with_aliases(aliases: dict[str, str], pairs: list[AlignedPair]) -> list[AlignedPair]:
    """Let each alias compare as its name, and link to that name in the other sentence."""
    rename = cache(partial(_renamed, aliases))
    return [_with_links(pair, rename(pair.a), rename(pair.b)) for pair in pairs]


def _with_links(pair: AlignedPair, a: Sentence, b: Sentence) -> AlignedPair:
    """Put the renamed sentences in the pair. A new name links to the likeliest of its like."""
    if a is pair.a and b is pair.b:
        return pair
    chances = pair.chances.copy()
    for old, new, other, rows in (pair.a, a, b, chances), (pair.b, b, a, chances.T):
        for word in new.replaced:
            partners = [k for k, stem in enumerate(other.stems) if stem == new.stems[word]]
            if partners and new.stems[word] != old.stems[word]:
                partner = partners[rows[word, partners].argmax()]
                rows[word, partner] = max(rows[word, partner], AS_ITS_NAME)
    return AlignedPair(a, b, pair.links._replace(chances=chances), pair.origins)


def _renamed(aliases: dict[str, str], sentence: Sentence) -> Sentence:
    """An alias, and a pronoun that stands for one, compare as the name. They read as before."""
    if aliases.keys().isdisjoint(sentence.forms):
        return sentence
    for word in {*_mentions(sentence), *sentence.replaced}:
        if name := aliases.get(sentence.forms[word]):
            sentence = sentence.with_name(word, sentence.replaced.get(word, ""), name)
    return sentence


def _of_two_genders(*two: str) -> bool:
    genders = lexicon.MALE | lexicon.MALE_NAMES, lexicon.FEMALE | lexicon.FEMALE_NAMES
    return all(not own.isdisjoint(two) for own in genders)


def _final(name: str, aliases: dict[str, str]) -> str:
    return _final(aliases[name], aliases) if name in aliases else name


def _mentions(sentence: Sentence) -> dict[int, str]:
    """The heads of names, and of descriptions such as "the doctor"."""
    parse, found = sentence.parse, {}
    for word, (form, relation) in enumerate(zip(sentence.forms, parse.relations, strict=True)):
        if relation in ROLES and word not in sentence.replaced:
            named = parse.tags[word] == "NNP" and sentence.words[word][:1].isupper()
            if named or (form in PERSONS and _is_definite(sentence, word)):
                found[word] = form
    return found


def _is_definite(sentence: Sentence, word: int) -> bool:
    return any(sentence.forms[k] == "the" for k in sentence.parse.dependents(word, "det"))


def _counterparts(
    pair: AlignedPair, mentions: dict[Sentence, dict[int, str]]
) -> Iterator[tuple[Sentence, Sentence, str, str]]:
    """Mentions that are linked, or have one role under linked words; each way round."""
    a, b, chances = pair.a, pair.b, pair.chances
    for i, first in mentions[a].items():
        for j, second in mentions[b].items():
            alike = a.parse.relations[i] == b.parse.relations[j] != "pobj"
            if max(chances[i, j], alike * chances[a.parse.heads[i], b.parse.heads[j]]) > SURE:
                yield a, b, first, second
                yield b, a, second, first
