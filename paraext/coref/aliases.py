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
SURE = 0.5  # The chance above which two words count as linked.
AS_ITS_NAME = 0.9  # The chance that an alias links to its name.
LEAST_SEEN, LEAST_SHARE = 2, 0.4


def learn_aliases(pairs: Sequence[AlignedPair]) -> dict[str, str]:
    """Map each alias to the name that it stands for. Both are in lower case.

    Two mentions are of one person if linked sentences keep having one in the place of the other,
    and no sentence has the two as different parties.
    """
    sentences = dict.fromkeys(sentence for pair in pairs for sentence in (pair.a, pair.b))
    mentions = {sentence: _mentions(sentence) for sentence in sentences}
    in_one_sentence = {
        frozenset(two)
        for forms in mentions.values()
        for two in combinations(set(forms.values()), 2)
    }
    # The sentences whose alias stands in the place of a certain name, and in that of any mention.
    exchanged: dict[tuple[str, str], set[Sentence]] = defaultdict(set)
    partnered: dict[str, set[Sentence]] = defaultdict(set)
    for pair in pairs:
        for sentence, other, alias, name in _counterparts(pair, mentions):
            partnered[alias].add(sentence)
            if alias not in other.forms and name not in sentence.forms:
                exchanged[alias, name].add(sentence)
    name_counts = Counter(
        form
        for sentence, forms in mentions.items()
        for word, form in forms.items()
        if sentence.parse.pos[word] == "PROPN" and form not in PERSONS
    )
    aliases: dict[str, str] = {}
    for alias, name in sorted(exchanged, key=lambda two: (-len(exchanged[two]), two)):
        seen = min(len(exchanged[alias, name]), len(exchanged.get((name, alias), ())))
        enough = seen >= max(LEAST_SEEN, LEAST_SHARE * len(partnered[alias]))
        commoner = (name_counts[name], name) > (name_counts[alias], alias) and name_counts[name]
        distinct = frozenset((alias, name)) in in_one_sentence or _of_two_genders(alias, name)
        if enough and commoner and not distinct:
            aliases.setdefault(alias, name)
    return {alias: _final_name(name, aliases) for alias, name in aliases.items()}


def with_aliases(aliases: dict[str, str], pairs: list[AlignedPair]) -> list[AlignedPair]:
    """Let each alias compare as its name, and link to that name in the other sentence."""
    rename = cache(partial(_rename_aliases, aliases))
    return [_with_renamed_sentences(pair, rename(pair.a), rename(pair.b)) for pair in pairs]


def _with_renamed_sentences(pair: AlignedPair, a: Sentence, b: Sentence) -> AlignedPair:
    """Put the renamed sentences in the pair.

    Each new name gets a high chance of linking to the likeliest word with its stem on the other
    side.
    """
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


def _rename_aliases(aliases: dict[str, str], sentence: Sentence) -> Sentence:
    """Let each alias, and each pronoun for one, compare as the name. They read as before."""
    if aliases.keys().isdisjoint(sentence.forms):
        return sentence
    for word in {*_mentions(sentence), *sentence.replaced}:
        if name := aliases.get(sentence.forms[word]):
            sentence = sentence.with_name(word, sentence.replaced.get(word, ""), name)
    return sentence


def _of_two_genders(*forms: str) -> bool:
    genders = lexicon.MALE | lexicon.MALE_NAMES, lexicon.FEMALE | lexicon.FEMALE_NAMES
    return all(not words.isdisjoint(forms) for words in genders)


def _final_name(name: str, aliases: dict[str, str]) -> str:
    """Follow a chain of aliases to its end."""
    return _final_name(aliases[name], aliases) if name in aliases else name


def _mentions(sentence: Sentence) -> dict[int, str]:
    """Find the heads of names and of descriptions such as "the doctor", with their forms."""
    parse = sentence.parse
    mentions = {}
    for word, (form, relation) in enumerate(zip(sentence.forms, parse.relations, strict=True)):
        if relation in ROLES and word not in sentence.replaced:
            named = parse.tags[word] == "NNP" and sentence.words[word][:1].isupper()
            if named or (form in PERSONS and _is_definite(sentence, word)):
                mentions[word] = form
    return mentions


def _is_definite(sentence: Sentence, word: int) -> bool:
    return any(sentence.forms[k] == "the" for k in sentence.parse.dependents(word, "det"))


def _counterparts(
    pair: AlignedPair, mentions: dict[Sentence, dict[int, str]]
) -> Iterator[tuple[Sentence, Sentence, str, str]]:
    """Yield mentions that are linked, or have one role under linked words, each way round."""
    a, b, chances = pair.a, pair.b, pair.chances
    for i, first in mentions[a].items():
        for j, second in mentions[b].items():
            same_role = a.parse.relations[i] == b.parse.relations[j] != "pobj"
            heads_linked = same_role and chances[a.parse.heads[i], b.parse.heads[j]] > SURE
            if chances[i, j] > SURE or heads_linked:
                yield a, b, first, second
                yield b, a, second, first
