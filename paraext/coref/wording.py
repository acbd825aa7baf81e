"""Text with its pronouns replaced, as far as that still reads as English."""

from paraext.coref import syntax
from paraext.model.sentences import Sentence
from paraext.text.lexicon import POSSESSIVE_DETERMINERS
from paraext.text.tokens import fold, plain

POSSESSIVES = POSSESSIVE_DETERMINERS | {"hers", "theirs", "mine"}
OBJECTS = frozenset(["him", "her", "it", "them"])
# No name takes these: "the sailors're".
CLITICS = frozenset(["'re", "'ve", "'ll", "'d", "all", "both", "each"])


def resolved_span_text(sentence: Sentence, start: int, end: int) -> str:
    """Write a span of words with names in the place of its replaced pronouns.

    A referent is named once, and not at all if the span has named it.
    """
    first, last = sentence.offsets(start, end)
    inside = range(start, end)
    parts = []
    named = {sentence.stems[word] for word in inside if word not in sentence.replaced}
    for word in filter(sentence.replaced.__contains__, inside):
        if sentence.stems[word] not in named and _can_stand(sentence, word):
            parts += [
                sentence.text[first : sentence.spans[word][0]],
                _inflected_name(sentence, word),
            ]
            first = sentence.spans[word][1]
        # After a pronoun that stays, a name would read as someone else's.
        named.add(sentence.stems[word])
    return "".join(parts) + sentence.text[first:last]


def name_of(sentence: Sentence, start: int, end: int) -> str:
    """Write a mention as it reads alone: a noun gets "the", and a name keeps the one it has."""
    text = sentence.text[slice(*sentence.offsets(start, end))]
    parse = sentence.parse
    head = end - 1
    if parse.pos[head] == "PROPN" and not text.islower():
        has_article = any(sentence.forms[word] == "the" for word in parse.dependents(head, "det"))
        return f"the {text}" if has_article else text
    return f"the {text.lower() if text.istitle() else text}"


def _can_stand(sentence: Sentence, word: int) -> bool:
    """Tell whether the sentence still reads as English with the name in this pronoun's place."""
    following = sentence.words[word + 1 : word + 2]
    if not sentence.replaced[word] or any(plain(token).lower() in CLITICS for token in following):
        return False
    if is_possessive(sentence, word):
        return following not in (["own"], ["way"])
    subjects = syntax.subjects_above(sentence.parse, word)[:1]
    same_as_subject = any(sentence.stems[subject] == sentence.stems[word] for subject in subjects)
    return not (same_as_subject and fold(sentence.words[word]) in OBJECTS and word not in subjects)


def is_possessive(sentence: Sentence, word: int) -> bool:
    """Tell whether a pronoun is possessive. For "her", only a parse can say so."""
    tag = sentence.known_parse and sentence.parse.tags[word]
    return tag == "PRP$" or fold(sentence.words[word]) in POSSESSIVES


def _inflected_name(sentence: Sentence, word: int) -> str:
    """Give a pronoun's name the pronoun's possessive ending and capital."""
    name, pronoun = sentence.replaced[word], sentence.words[word]
    if is_possessive(sentence, word):
        name += "'" if pronoun.lower().startswith("their") and name.endswith("s") else "'s"
    return name[0].upper() + name[1:] if pronoun[0].isupper() else name
