"""Edits that plant a conflict in a sentence, and edits that look like one but change nothing.

Each function takes a `Site` and yields the edits that it could make there.
"""

import random
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from lemminflect import getInflection

from paraext.conflicts import wordnet
from paraext.conflicts.lexicon import CONTRASTS_OF, NEGATORS
from paraext.conflicts.quantities import MONTHS, WEEKDAYS
from paraext.conflicts.word_pairs import likeness
from paraext.coref.lexicon import FEMALE_NAMES, MALE_NAMES
from paraext.model.sentences import Sentence
from paraext.text.lexicon import STOP_WORDS
from paraext.text.tokens import fold, stem

SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
CALENDAR = WEEKDAYS.split(), [names.split(",")[0] for names in MONTHS.split() if names != "may"]
UNITS = [
    ["mg", "g", "kg", "tons"],
    ["miles", "kilometers", "meters", "feet"],
    ["minutes", "hours", "days", "weeks", "months", "years"],
    ["dollars", "euros", "yuan", "yen"],
    ["thousand", "million", "billion"],
    ["a.m.", "p.m."],
    ["$", "€", "£"],
]
MODALS = {
    "may": ["must", "will", "should"],
    "might": ["must", "will"],
    "can": ["must", "has to", "should"],
    "could": ["must", "had to"],
    "must": ["may", "can", "might"],
    "should": ["may", "might"],
    "will": ["may", "might"],
    "shall": ["may"],
}
NEGATED = {"with": "without", "someone": "nobody", "something": "nothing", "always": "never"}
NEGATED |= {"some": "no", "everyone": "no one"}
SAME_MODALS = {"must": "has to", "may": "might", "can": "is able to", "should": "ought to"}
SAME_NEGATIONS = {"nobody": "no one", "nothing": "not a thing", "never": "at no time"}
# Things of these classes exclude the others that have their parent.
CLASSES = "animal food vehicle room relative furniture clothing metal color building tree"
WORD_CLASSES = {"NOUN": wordnet.NOUN, "VERB": wordnet.VERB, "ADJ": wordnet.MODIFIER}


class Edit(NamedTuple):
    """New text for the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    def applied(self, text):
        return text[: self.start] + self.text + text[self.end :]


class Vocabulary:
    """The names and the common lemmas of some parsed sentences, to put in the place of others."""

    def __init__(self, sentences):
        lemmas, names = Counter(), set()
        for sentence in sentences:
            for word, pos in enumerate(sentence.parse.pos):
                if pos in WORD_CLASSES:
                    lemmas[sentence.parse.lemmas[word].lower(), WORD_CLASSES[pos]] += 1
                elif is_name(sentence, word):
                    names.add(sentence.words[word].title())
        self.names = sorted(names) + sorted(map(str.title, MALE_NAMES | FEMALE_NAMES))
        self.by_sense, self.by_parent, self.by_ends = (defaultdict(list) for _ in range(3))
        tops = {wordnet.senses_of(name, wordnet.NOUN)[0] // 2 for name in CLASSES.split()}
        for word in sorted(word for word, count in lemmas.items() if count > 1):
            if senses := wordnet.senses_of(*word):
                self.by_sense[senses[0] // 2].append(word[0])
                for key in word[0][-3:], stem(word[0]):
                    self.by_ends[word[1], key].append(word[0])
                if not tops.isdisjoint(wordnet.entry_of(word).ancestors):
                    self.by_parent[min(wordnet.entry_of(word).classes, default=0)].append(word[0])

    def opposites(self, word):
        antonyms = [self.by_sense[sense] for sense in sorted(wordnet.entry_of(word).antonyms)]
        return [lemma for lemmas in antonyms for lemma in lemmas]

    def of_its_class(self, word):
        members = self.by_parent[min(wordnet.entry_of(word).classes, default=-1)]
        return self._unrelated(word, members) if word[0] in members else []

    def look_alikes(self, word):
        members = self.by_ends[word[1], stem(word[0])] + self.by_ends[word[1], word[0][-3:]]
        return self._unrelated(word, [m for m in members if likeness(m, word[0]) > 0.75])

    def _unrelated(self, word, lemmas):
        found = ((lemma, wordnet.relations_between(word, (lemma, word[1]))) for lemma in lemmas)
        return [lemma for lemma, are in found if not (are.similar or are.related or are.hypernym)]


class Site(NamedTuple):
    """A parsed sentence, those of its `words` that may be edited, and the sentence beside it."""

    sentence: Sentence
    words: list[int]
    other: Sentence
    vocabulary: Vocabulary
    rng: random.Random

    def replace(self, word, text, last=None):
        """Put text in the place of a word, or of those up to `last`, in the same letter case."""
        start, end = self.sentence.offsets(word, (last or word) + 1)
        if self.sentence.text.islower():
            text = text.lower()
        elif self.sentence.words[word][:1].isupper():
            text = text[:1].upper() + text[1:]
        return Edit(start, end, text)

    def inflected(self, word, lemma):
        return (getInflection(lemma, self.sentence.parse.tags[word]) or [lemma])[0]

    def entry(self, word):
        parse = self.sentence.parse
        return parse.lemmas[word].lower(), WORD_CLASSES.get(parse.pos[word], wordnet.MODIFIER)

    def phrase(self, word):
        """Find the first and the last word under a word, and their text."""
        start, end = self.sentence.parse.span(self.sentence.parse.subtrees[word]) or (
            word,
            word + 1,
        )
        return start, end - 1, self.sentence.text[slice(*self.sentence.offsets(start, end))]

    def shared(self):
        """List the editable words that the other sentence has too."""
        return [word for word in self.words if self.sentence.forms[word] in self.other.forms]


def is_name(sentence, word):
    form = sentence.forms[word]
    is_date = any(form in names for names in CALENDAR)
    is_proper = sentence.parse.pos[word] == "PROPN" and form.isalpha() and len(form) > 2
    is_common = (
        any(map(wordnet.is_common_word, [form, form.removesuffix("s")])) or form in STOP_WORDS
    )
    return is_proper and not (is_date or is_common)


def negation(site):
    """Add "not" or "never" to a verb, or take it away."""
    sentence, parse = site.sentence, site.sentence.parse
    for word in site.words:
        negators = [k for k in parse.dependents(word, "neg") if sentence.forms[k] in NEGATORS]
        if negators and not NEGATORS.isdisjoint(site.other.forms):
            before = negators[0] - 1
            if before >= 0 and sentence.forms[before + 2 : before + 3] != ["only"]:
                yield site.replace(before, sentence.forms[before], negators[0])
        elif sentence.forms[word] in NEGATED and site.rng.random() < 0.3:
            yield site.replace(word, NEGATED[sentence.forms[word]])
        elif not negators and parse.pos[word] in ("VERB", "AUX"):
            yield from _negated(site, word, sentence.words[word], parse.lemmas[word])


def _negated(site, verb, text, lemma):
    """Yield the verb's clause with a negator, and with this text and lemma for the verb."""
    sentence, parse = site.sentence, site.sentence.parse
    tag = parse.tags[verb]
    auxiliaries = [k for k in parse.dependents(verb, "aux") if k < verb and parse.tags[k] != "TO"]
    if parse.relations[verb] == "aux" or "'" in fold(sentence.words[verb]):
        return
    if auxiliaries and sentence.words[auxiliaries[0]].isalpha():
        first = auxiliaries[0]
        between = sentence.text[sentence.spans[first][1] : sentence.spans[verb][0]]
        negator = site.rng.choice(["not", "not", "not", "never"])
        yield site.replace(first, f"{sentence.forms[first]} {negator}{between}{text}", verb)
    elif lemma == "be" and tag in ("VBD", "VBZ", "VBP"):
        yield site.replace(verb, f"{text} not")
    elif tag in ("VBD", "VBZ", "VBP") and not auxiliaries:
        do, fail = ((getInflection(word, tag) or [word])[0] for word in ("do", "fail"))
        ways = [f"{do} not {lemma}"] * 3 + [
            f"{do}n't {lemma}",
            f"never {text}",
            f"{fail} to {lemma}",
        ]
        yield site.replace(verb, site.rng.choice(ways))


def number(site):
    """Change a figure, a number word, or the name of a day or a month."""
    for word in site.shared():
        form = site.sentence.forms[word]
        if form in SMALL[2:]:
            yield site.replace(word, site.rng.choice([new for new in SMALL[2:] if new != form]))
        elif digits := re.match(r"[0-9]+", form):
            old = int(digits[0])
            is_year = 1000 < old < 2100
            steps = [1, 3, 7, 10] if is_year else [1, 3, 7, old + 1, 2 * old + 1]
            yield site.replace(word, f"{old + site.rng.choice(steps)}{form[digits.end() :]}")
        for names in CALENDAR:
            if form in names and site.sentence.parse.pos[word] == "PROPN":
                yield site.replace(word, site.rng.choice([new for new in names if new != form]))


def unit(site):
    """Change a number's unit, scale, currency or sign."""
    forms, pos = site.sentence.forms, site.sentence.parse.pos
    for word in site.shared():
        for names in UNITS:
            if forms[word] in names and "NUM" in pos[max(word - 1, 0) : word + 2 : 2]:
                yield site.replace(word, site.rng.choice([n for n in names if n != forms[word]]))
        if forms[word].isdigit() and site.sentence.spaced[word] and site.rng.random() < 0.1:
            yield site.replace(word, f"-{forms[word]}")


def name(site):
    """Put another name in the place of one."""
    for word in site.shared():
        new = site.rng.choice(site.vocabulary.names)
        if is_name(site.sentence, word) and fold(new) not in site.other.forms:
            yield site.replace(word, new)


def opposite(site):
    """Put an antonym in the place of a word, or another word of its class."""
    for word in site.words:
        entry, pos = site.entry(word), site.sentence.parse.pos[word]
        if pos in ("PROPN", "NUM", "PART", "AUX") or site.sentence.forms[word] == "it":
            continue
        lemmas = site.vocabulary.opposites(entry) if pos in WORD_CLASSES else []
        if site.sentence.content[word] or site.rng.random() < 0.15:
            lemmas += sorted(CONTRASTS_OF.get(entry[0], ()))
        if pos == "NOUN":
            lemmas = lemmas or site.vocabulary.of_its_class(entry)
        if entry[0] in ("every", "each") and pos == "DET":
            lemmas = ["all"]
        if lemmas:
            new = site.rng.choice(lemmas)
            yield site.replace(word, site.inflected(word, new) if pos in WORD_CLASSES else new)


def look_alike(site):
    """Put an unrelated word that is spelt much the same in the place of one."""
    for word in site.shared():
        if site.sentence.parse.pos[word] in WORD_CLASSES and len(site.sentence.forms[word]) > 4:
            for lemma in site.vocabulary.look_alikes(site.entry(word))[:1]:
                yield site.replace(word, site.inflected(word, lemma))


def _parties(site):
    """Yield each verb that has a short subject and a short object, with both as phrases."""
    parse = site.sentence.parse
    for verb, pos in enumerate(parse.pos):
        parties = parse.dependents(verb, "nsubj")[:1] + parse.dependents(verb, "obj")[:1]
        if pos == "VERB" and len(parties) == 2 and set(parties) <= set(site.shared()):
            subject, direct_object = map(site.phrase, parties)
            are_nouns = all(parse.pos[party] in ("NOUN", "PROPN") for party in parties)
            if are_nouns and subject[1] < verb < direct_object[0]:
                yield verb, subject, direct_object


def _swapped(site, first, second, between=None):
    spans = site.sentence.spans
    between = between or site.sentence.text[spans[first[1]][1] : spans[second[0]][0]]
    moved = re.sub(r"^(The|A|An)\b", lambda article: article[0].lower(), first[2])
    return site.replace(first[0], second[2] + between + moved, second[1])


def role(site):
    """Swap a verb's subject and object, or two names or adjectives in different places."""
    parse = site.sentence.parse
    for _, subject, direct_object in _parties(site):
        yield _swapped(site, subject, direct_object)
    for pos in "PROPN", "ADJ":
        words = [
            word
            for word in site.shared()
            if parse.pos[word] == pos
            and parse.relations[word] in ("nsubj", "obj", "pobj", "poss", "pred", "advcl")
            and not parse.dependents(word, "conj", "compound", "appos")
        ]
        if len({site.sentence.forms[word] for word in words[:2]}) == 2:
            yield _swapped(site, *((word, word, site.sentence.words[word]) for word in words[:2]))


def modality(site):
    """Put a modal of another force in the place of one."""
    for word in site.shared():
        forms = site.sentence.forms
        is_plain = site.sentence.words[word].isalpha() and forms[word + 1 : word + 2] != ["not"]
        if site.sentence.parse.tags[word] == "MD" and forms[word] in MODALS and is_plain:
            yield site.replace(word, site.rng.choice(MODALS[forms[word]]))


def doubt(site):
    """Put "may" before a verb that has no auxiliary."""
    parse = site.sentence.parse
    for word in site.shared():
        is_plain = site.sentence.words[word].isalpha() and not parse.dependents(word, "neg")
        if parse.tags[word] in ("VBZ", "VBP") and parse.relations[word] == "root" and is_plain:
            yield site.replace(word, f"may {parse.lemmas[word]}")


def passive(site):
    """Turn a clause into the passive."""
    parse = site.sentence.parse
    for verb, subject, direct_object in _parties(site):
        if subject[1] + 2 == direct_object[0] and parse.tags[verb] in ("VBD", "VBZ"):
            participle = (getInflection(parse.lemmas[verb], "VBN") or [parse.lemmas[verb]])[0]
            be = "was" if parse.tags[verb] == "VBD" else "is"
            yield _swapped(site, subject, direct_object, f" {be} {participle} by ")


def reordered_list(site):
    """Swap the first and the last of a list of nouns or adjectives."""
    parse = site.sentence.parse
    for word in site.words:
        conjuncts = parse.dependents(word, "conj")
        if conjuncts and parse.pos[word] in ("NOUN", "PROPN", "ADJ"):
            start, last = site.phrase(word)[0], site.phrase(conjuncts[-1])
            if start <= word < last[0]:
                text = site.sentence.text[slice(*site.sentence.offsets(start, word + 1))]
                yield _swapped(site, (start, word, text), last)


def negated_opposite(site):
    """Negate a predicate, and put its opposite in its place."""
    parse = site.sentence.parse
    if not NEGATORS.isdisjoint(site.sentence.forms):
        return
    for word in site.words:
        lemmas = site.vocabulary.opposites(site.entry(word))
        lemmas += sorted(CONTRASTS_OF.get(parse.lemmas[word], ()))
        lemma = site.rng.choice(lemmas or [""])
        if lemma and parse.pos[word] == "ADJ" and parse.relations[word] == "pred":
            yield site.replace(word, f"not {lemma}")
        elif lemma and parse.pos[word] == "VERB":
            yield from _negated(site, word, site.inflected(word, lemma), lemma)


def respelt(site):
    """Write a number, a negator or a modal in another way."""
    forms = site.sentence.forms
    for word in site.words:
        if forms[word] in SMALL[2:]:
            yield site.replace(word, str(SMALL.index(forms[word])))
        elif forms[word] == "$" and word + 1 < len(forms):
            yield site.replace(word, f"{forms[word + 1]} dollars", word + 1)
        elif forms[word] in SAME_NEGATIONS:
            yield site.replace(word, SAME_NEGATIONS[forms[word]])
        elif forms[word] in SAME_MODALS and site.sentence.parse.tags[word] == "MD":
            yield site.replace(word, SAME_MODALS[forms[word]])


# Each way to edit, with the kind of conflict that it plants.
CONFLICTING = {
    negation: "negation",
    number: "number",
    unit: "number",
    name: "name",
    opposite: "opposite",
    look_alike: "opposite",
    role: "role",
    modality: "modality",
    doubt: "modality",
}
HARMLESS = passive, reordered_list, negated_opposite, respelt


def draw_edit(way, site):
    """Draw one of the edits that a way to edit could make, or None."""
    edits = [edit for edit in way(site) if edit.applied(site.sentence.text) != site.sentence.text]
    return site.rng.choice(edits) if edits else None
