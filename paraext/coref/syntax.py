"""What a parse says about a noun phrase or a pronoun."""

from paraext.coref import lexicon
from paraext.trees import NOUNS, Parse

DEEPEST = 12  # How far a walk towards the root goes, so that no tree takes quadratic time.
CLAUSES = ("ccomp", "xcomp", "advcl", "csubj")


def role(parse: Parse, word: int) -> str:
    """Name a noun phrase's grammatical role, as the weights' "role" cues do."""
    relation, head = parse.relations[word], parse.heads[word]
    if relation == "nsubj":
        return "main subject" if parse.relations[head] in ("root", "conj") else "subject"
    if relation in ("obj", "iobj"):
        return "object"
    if relation == "poss":
        return "possessor"
    if relation == "pobj":
        above = parse.heads[head]
        return "modifier" if above >= 0 and parse.pos[above] in NOUNS else "oblique"
    return "other"


def ancestors(parse: Parse, word: int) -> list[int]:
    """List a word's heads towards the root, nearest first, and at most DEEPEST of them."""
    heads: list[int] = []
    while (word := parse.heads[word]) >= 0 and len(heads) < DEEPEST:
        heads.append(word)
    return heads


def subjects_above(parse: Parse, word: int) -> list[int]:
    """List the subjects of the clauses that hold a word, innermost first. "who" gives its noun."""
    subjects = []
    for head in ancestors(parse, word):
        for subject in parse.dependents(head, "nsubj")[-1:]:
            relative = parse.relations[head] == "relcl" and parse.tags[subject].startswith("W")
            if subject != word:
                subjects.append(parse.heads[head] if relative else subject)
    return subjects


def disjoint(parse: Parse, word: int) -> list[int]:
    """List the words of a pronoun's sentence that cannot share its referent.

    They are "Ann" in "Ann saw her", "she and Ann", "she said that Ann left" and "her friend Ann".
    """
    relation, head = parse.relations[word], parse.heads[word]
    barred = parse.dependents(word, "conj") + _coarguments(parse, word)
    if relation in ("poss", "conj"):
        barred.append(head)
    elif relation == "nsubj":
        for phrase in parse.dependents(head, "prep", "ccomp", "xcomp"):
            if phrase > word:
                barred += parse.dependents(phrase, "pobj", "nsubj", "obj")
    return [other for other in barred if other != word]


def _coarguments(parse: Parse, word: int) -> list[int]:
    """List the subjects and objects of a word's verb, with a subject that it takes from above."""
    relation, verb = parse.relations[word], parse.heads[word]
    if relation == "pobj" and parse.lemmas[verb] not in lexicon.PLACE_PREPOSITIONS:
        verb = parse.heads[verb]
    elif relation not in ("obj", "iobj", "nsubj"):
        return []
    if verb < 0 or parse.pos[verb] in NOUNS:
        return []
    arguments = parse.dependents(verb, "nsubj", "obj", "iobj")
    for head in ancestors(parse, verb):
        if parse.dependents(verb, "nsubj") or parse.relations[verb] not in ("conj", *CLAUSES):
            break
        if parse.relations[verb] == "xcomp" and (objects := parse.dependents(head, "obj")):
            return arguments + objects
        verb = head
        arguments += parse.dependents(verb, "nsubj")
    return arguments


def described(parse: Parse, word: int) -> int:
    """Find the noun that this one describes, or -1.

    The patterns are "Ann, a cook", "Ann is a cook" and "a cook named Ann".
    """
    relation, head = parse.relations[word], parse.heads[word]
    if relation == "appos":
        return head
    naming = relation == "xcomp" and parse.lemmas[head] in ("name", "call")
    if naming and parse.relations[head] == "acl":
        return parse.heads[head]
    if (naming or relation == "pred") and not parse.dependents(head, "neg"):
        return next(iter(parse.dependents(head, "nsubj")), -1)
    return -1


def acts(parse: Parse, word: int) -> bool:
    """Tell whether the word is the subject of something that people do."""
    head = parse.heads[word]
    return (
        parse.relations[word] == "nsubj"
        and parse.lemmas[head] in lexicon.PERSONAL_VERBS
        and parse.tags[head] != "VBN"
    )


def is_empty_it(parse: Parse, word: int) -> bool:
    """Tell whether "it" stands for no noun: "it rains", "it is hard to say", "find it odd that"."""
    relation, head = parse.relations[word], parse.heads[word]
    if relation == "expl":
        return True
    if relation == "obj":
        return parse.lemmas[head] in ("make", "find") and bool(parse.dependents(head, *CLAUSES))
    if relation != "nsubj":
        return False
    if parse.lemmas[head] in lexicon.WEATHER_VERBS or parse.pos[head] == "ADJ":
        return True
    predicates = parse.dependents(head, "pred")
    if any(parse.lemmas[other] in lexicon.TIMES for other in predicates):
        return True
    if parse.lemmas[head] not in lexicon.RAISING_VERBS and parse.tags[head] != "VBN":
        return False
    return any(
        clause > word
        for above in (head, *predicates)
        for clause in parse.dependents(above, *CLAUSES, "relcl")
    )
