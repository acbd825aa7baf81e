"""What the built-in network and the lexicon say of each word of a table, as arrays."""

from enum import IntFlag, auto
from functools import lru_cache
from itertools import chain, repeat
from struct import Struct

import numpy as np

from paraext.base.arrays import Bools, Ints, starts_of
from paraext.base.memo import Memo
from paraext.conflicts import lexicon, wordnet
from paraext.conflicts.lexicon import Force
from paraext.conflicts.quantities import is_calendar_word, starts_number
from paraext.conflicts.units import units_named
from paraext.network.reading import builtin_network
from paraext.text.lexicon import ARTICLES
from paraext.text.tokens import is_content, is_word
from paraext.trees import VERBAL
from paraext.words.table import FORM, STEM, Is, PairTable

ROW = Struct("4q")
NOTHING = -1  # The index of no word. Each array has a last row for it.
# A role is the hash of a relation or of a preposition, which only tells whether two are equal.
AGENT, PATIENT, OF, BY = map(hash, ["nsubj", "obj", "of", "by"])


class Trait(IntFlag):
    """What a word may be. One that is not COMPARED says nothing of its own, as an article."""

    COMPARED = auto()
    CONTENT = auto()
    PASSIVE_AUXILIARY = auto()
    CAPITAL = auto()
    RARE = auto()  # In a text with no capitals: not an ordinary word of the dictionary.
    CASELESS = auto()
    QUANTITY = auto()
    UNIT = auto()  # After a quantity.
    INDEFINITE = auto()
    NEGATOR = auto()
    IMPLICIT_NEGATOR = auto()
    CONTRASTS = auto()
    NEEDS_TO = auto()  # It is a negator or a modal only before "to".
    COMMA = auto()
    NOUN = auto()
    PROPER = auto()
    VERB = auto()
    MODIFIER = auto()
    PRONOUN = auto()
    PARTICIPLE = auto()
    CONJUNCTION = auto()
    REPLACED = auto()


BY_POS = {
    "NOUN": Trait.NOUN.value,
    "PROPN": (Trait.NOUN | Trait.PROPER).value,
    "VERB": Trait.VERB.value,
    "ADJ": Trait.MODIFIER.value,
    "ADV": Trait.MODIFIER.value,
    "PRON": Trait.PRONOUN.value,
}
Annotation = tuple[str, str, str, str, str, str, bool]


class ParsedWords:
    """The words of a `PairTable`, in its order, and then a row for NOTHING.

    A word's governor and role are its head and relation, with the differences of form taken out:
    a passive reads as the active, "Tom's" as "of Tom", and each conjunct as the first.
    `compared` lists the words that are COMPARED, and `ranks` counts those before each word.
    `vectors` are the network's, without a row for NOTHING.
    """

    def __init__(self, table: PairTable) -> None:
        self.table = table
        sentences = table.sentences
        readings = builtin_network().readings(sentences)
        parses = [reading.parse for reading in readings]
        self.tokens = [*chain.from_iterable(sentence.words for sentence in sentences), ""]
        self.forms = [*chain.from_iterable(sentence.forms for sentence in sentences), ""]
        self.lemmas = [*chain.from_iterable(parse.lemmas for parse in parses), ""]
        self.stems = np.append(table.words[:, STEM], 0)
        self.form_hashes = np.append(table.words[:, FORM], 0)
        annotations = chain.from_iterable(
            zip(
                *(sentence.words, sentence.forms, parse.lemmas, parse.pos, parse.tags),
                *(parse.relations, repeat(sentence.text.islower() or sentence.text.isupper())),
                strict=False,
            )
            for sentence, parse in zip(sentences, parses, strict=True)
        )
        rows = bytearray().join(map(_ROWS.__getitem__, annotations)) + bytes(ROW.size)
        self.traits, self.relations, self.lemma_hashes, self.forces = (
            np.frombuffer(rows, np.int64).reshape(-1, 4).T.copy()
        )
        heads = np.fromiter(chain.from_iterable(parse.heads for parse in parses), np.int64)
        heads = np.where(
            heads < 0, NOTHING, heads + table.starts[:-1].repeat(np.diff(table.starts))
        )
        self.heads = np.append(heads, NOTHING)
        self._read_in_context()
        self.governors, self.roles, self.first_conjuncts = self._governors()
        self.vectors = np.concatenate([reading.vectors for reading in readings])
        is_compared = self.have(Trait.COMPARED)
        self.compared = np.flatnonzero(is_compared)
        self.ranks = starts_of(is_compared)

    def have(self, traits: Trait) -> Bools:
        """Tell whether each word has any of the traits."""
        return np.asarray(self.traits & traits.value != 0)

    def _read_in_context(self) -> None:
        """Mend the traits that depend on a word's neighbours."""
        following = np.roll(self.form_hashes, -1)
        is_need_not = (self.form_hashes == hash("need")) & (following == hash("not"))
        lacks_to = self.have(Trait.NEEDS_TO) & (following != hash("to")) & ~is_need_not
        self.traits[(self.form_hashes == hash("re")) & (following == hash("-"))] = 0
        is_quantity = self.have(Trait.QUANTITY)
        self.traits[~(np.roll(is_quantity, 1) | np.roll(is_quantity, 2))] &= ~Trait.UNIT.value
        self.traits[lacks_to] &= ~Trait.NEGATOR.value
        self.forces[lacks_to] = Force.NONE
        firsts = self.table.starts
        self.traits[firsts[~self.have(Trait.PROPER)[firsts]]] &= ~Trait.CAPITAL.value
        self.traits[np.flatnonzero(self.table.flagged(Is.REPLACED))] |= Trait.REPLACED.value
        heads = self.heads[self.relations == hash("pred")]
        self.traits[heads[self.have(Trait.PASSIVE_AUXILIARY)[heads]]] &= ~Trait.COMPARED.value

    def _governors(self) -> tuple[Ints, Ints, Ints]:
        """Find each word's governor, its role, and the first conjunct of its list."""
        heads, relations = self.heads, self.relations
        words = np.arange(len(heads))
        is_predicate = relations == hash("pred")
        firsts = np.where(relations == hash("conj"), heads, words)
        attached = np.where(is_predicate[firsts], heads[firsts], firsts)
        governors, roles = heads[attached], relations[attached]
        after_preposition = roles == hash("pobj")
        roles = np.where(after_preposition, self.form_hashes[governors], roles)
        governors = np.where(after_preposition, heads[governors], governors)

        is_participle = self.have(Trait.PARTICIPLE)
        is_passive = np.zeros(len(heads), bool)
        is_passive[heads[self.have(Trait.PASSIVE_AUXILIARY) & (relations == hash("aux"))]] = True
        roles[(roles == AGENT) & (is_passive & is_participle)[governors]] = PATIENT
        roles[(roles == BY) & is_participle[governors]] = AGENT
        roles[(roles == hash("poss")) | (roles == hash("compound"))] = OF

        stand_ins = words.copy()  # A predicate stands in for its copula.
        stand_ins[heads[is_predicate]] = words[is_predicate]
        stand_ins[NOTHING] = NOTHING
        return stand_ins[governors], roles, firsts


def _row(annotation: Annotation) -> bytes:
    """Pack a word's traits, the hashes of its relation and its lemma, and its force."""
    token, form, lemma, pos, tag, relation, is_caseless = annotation
    traits = _traits_of_word(token, form, lemma, is_caseless) | BY_POS.get(pos, 0)
    traits |= _PARTICIPLE * (tag == "VBN") | _CONJUNCTION * (relation == "cc")
    force = lexicon.MODALS.get(form, 0) if pos in VERBAL else 0
    is_auxiliary = relation == "aux" and not (force or form == "need" or form in lexicon.NEGATORS)
    if is_auxiliary or (form == "that" and relation == "mark"):
        traits &= ~_COMPARED
    if pos == "PROPN" and is_calendar_word(form, is_name=True):
        traits |= Trait.QUANTITY.value
    force = force or lexicon.MODALS_BEFORE_TO.get(lemma, 0)
    return ROW.pack(traits, hash(relation), hash(lemma.lower()), force)


@lru_cache(maxsize=1 << 16)
def _traits_of_word(token: str, form: str, lemma: str, is_caseless: bool) -> int:
    """Find the traits that do not depend on the parse. The tests follow the order of `Trait`."""
    is_negator = form in lexicon.NEGATORS
    has_content = is_content(form) and not is_negator
    tests = (
        is_word(form) and form not in ARTICLES and form != "'s",
        has_content,
        lemma in ("be", "get"),
        has_content and token[:1].isupper() and not is_caseless,
        has_content and is_caseless and not wordnet.is_common_word(lemma.lower()),
        is_caseless,
        starts_number(form) or is_calendar_word(form, token.istitle()),
        bool(units_named(token)),
        form in ("a", "an"),
        is_negator or lemma in lexicon.NEGATING_VERBS,
        lemma in lexicon.IMPLICIT_NEGATORS or lexicon.has_negating_affix(lemma),
        form in _CONTRASTING or lemma in _CONTRASTING,
        lemma in lexicon.NEGATING_VERBS or lemma in lexicon.MODALS_BEFORE_TO,
        form in (",", ";", "(", ")"),
    )
    return sum([1 << bit for bit, holds in enumerate(tests) if holds])


_COMPARED, _PARTICIPLE = Trait.COMPARED.value, Trait.PARTICIPLE.value
_CONJUNCTION = Trait.CONJUNCTION.value
_CONTRASTING = frozenset(lexicon.CONTRASTS_OF).union(*lexicon.DISTRIBUTIVE)
_ROWS = Memo(_row, 1 << 16)
