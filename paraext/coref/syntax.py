"""What a parse says about a noun phrase or a pronoun."""

from paraext.coref import lexicon
from paraext.trees import Parse

DEEPEST = 12  # How far a walk towards the root goes, so that no tree takes quadratic time.
CLAUSES = ("ccomp", "xcomp", "advcl", "csubj")


def role(parse: Parse, word: int) -> str:
    relation, head = parse.relations[word], parse.heads[word]
    if relation == "nsubj":
        return "main subject" if parse.relations[head] in ("root", "conj") else "subject"
    if relation in ("obj", "iobj"):
        return "object"
    if relation == "poss":
        return "possessor"
    if relation == "pobj":
        above = parse.heads[head]
        return "modifier" if above >= 0 and parse.pos[above] in ("NOUN", "PROPN") else "oblique"
    return "other"


def ancestors(parse: Parse, word: int) -> list[int]:
    """Nearest first."""
    found: list[int] = []
    while (word := parse.heads[word]) >= 0 and len(found) < DEEPEST:
        found.append(word)
    return found


def subjects_above(parse: Parse, word: int) -> list[int]:
    """The subjects of the clauses that hold a word, innermost first; "who" yields its noun."""
    found = []
    for head in ancestors(parse, word):
        for subject in parse.dependents(head, "nsubj")[-1:]:
            relative = parse.relations[head] == "relcl" and parse.tags[subject].startswith("W")
            if subject != word:
                found.append(parse.heads[head] if relative else subject)
    return found


def disjoint(parse: Parse, word: int) -> list[int]:
    """The words of its sentence that cannot share a pronoun's referent.

    They are "Ann" in "Ann saw her", "she and Ann", "she said that Ann left" and "her friend Ann".
    """
    relation, head = parse.relations[word], parse.heads[word]
    found = parse.dependents(word, "conj") + _coarguments(parse, word)
    if relation in ("poss", "conj"):
        found.append(head)
    elif relation == "nsubj":
        for phrase in parse.dependents(head, "prep", "ccomp", "xcomp"):
            if phrase > word:
                found += parse.dependents(phrase, "pobj", "nsubj", "obj")
    return [other for other in found if other != word]


def _coarguments(parse: Parse, word: int) -> list[int]:
    relation, verb = parse.relations[word], parse.heads[word]
    if relation == "pobj" and parse.lemmas[verb] not in lexicon.PLACE_PREPOSITIONS:
        verb = parse.heads[verb]
    elif relation not in ("obj", "iobj", "nsubj"):
        return []
    if verb < 0 or parse.pos[verb] in ("NOUN", "PROPN"):
        return []
    found = parse.dependents(verb, "nsubj", "obj", "iobj")
    for head in ancestors(parse, verb):
        if parse.dependents(verb, "nsubj") or parse.relations[verb] not in ("conj", *CLAUSES):
            break
        if parse.relations[verb] == "xcomp" and (objects := parse.dependents(head, "obj")):
            return found + objects
        verb = head
        found += parse.dependents(verb, "nsubj")
    return found


def described(parse: Parse, word: int) -> int:
    """The noun that this one renames, or -1: "Ann, a cook", "Ann is a cook", "a cook named Ann"."""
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
    """Whether the word is the subject of something that people do."""
    head = parse.heads[word]
    return (
        parse.relations[word] == "nsubj"
        and parse.lemmas[head] in lexicon.PERSONAL_VERBS
        and parse.tags[head] != "VBN"
    )


def is_empty_it(parse: Parse, word: int) -> bool:
    """Whether an "it" stands for no noun: "it rains", "it is hard to say", "find it odd that"."""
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
    if any(parse.lemmas[other] in lexicon.TIMES | lexicon.AMBIENT for other in predicates):
        return True
    if parse.lemmas[head] not in lexicon.RAISING_VERBS and parse.tags[head] != "VBN":
        return False
    return any(
        clause > word
        for above in (head, *predicates)
        for clause in parse.dependents(above, *CLAUSES, "relcl")
    )
