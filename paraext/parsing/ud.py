"""From a Universal Dependencies (v2) tree, where content words head, to the package's parse."""

from collections.abc import Sequence
from typing import NamedTuple

from paraext.parsing.penn import penn_tag
from paraext.text.tokens import fold_all
from paraext.trees import NOMINAL, RELATIONS, VERBAL, Parse

UD_RELATIONS = frozenset(
    """
    acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp
    """.split()  # noqa: SIM905
)
SUBTYPES = {
    "acl:relcl": "relcl",
    "advcl:relcl": "advcl",
    "cc:preconj": "advmod",
    "compound:prt": "prt",
    "nmod:desc": "compound",
    "nmod:poss": "poss",
}
RENAMED = {"obl": "advmod", "nmod": "advmod", "vocative": "advmod", "fixed": "advmod"}
RENAMED |= {"list": "appos", "goeswith": "compound"}
CLAUSAL = ("nsubj", "csubj", "expl", "aux", "cop", "mark", "neg", "advcl", "parataxis", "discourse")
FINITE = ("nsubj", "csubj", "expl", "aux", "cop")
LINKING_VERBS = ("be", "become", "feel", "get", "look", "remain", "seem", "smell", "sound", "taste")
CONTROL_NOUNS = ("ability", "attempt", "chance", "decision", "effort", "need", "plan")
SMALL_CLAUSE_VERBS = ("let", "make", "help", "want", "have", "get", "see", "hear", "find", "expect")


class Word(NamedTuple):
    """A word's CoNLL-U columns, "_" where empty. Heads count from 0, and a root's is -1."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str


def from_ud(words: Sequence[Word]) -> Parse:
    """Convert a Universal Dependencies tree to a `Parse`. The words must form a forest."""
    tree = _Tree(words)
    for step in (
        tree.raise_last_name,
        tree.relabel,
        tree.reshape_complement,
        tree.raise_copula,
        tree.raise_preposition,
        tree.lift_conjunction,
        tree.raise_last_clause,
    ):
        for word in range(len(words)):
            step(word)
    relations = [RENAMED.get(relation, relation) for relation in tree.relations]
    relations = [relation if relation in RELATIONS else "dep" for relation in relations]
    return Parse(tree.heads, relations, tree.pos, tree.tags, tree.lemmas)


def _relation(word: Word) -> str:
    if word.head < 0:
        return "root"
    relation = SUBTYPES.get(word.deprel, word.deprel.partition(":")[0])
    return "dep" if relation == "root" else relation


class _Tree:
    """A tree under conversion. Each step looks at one word, and keeps the tree a forest."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.forms = fold_all([word.form for word in words])
        self.lemmas = [(word.form if word.lemma == "_" else word.lemma).lower() for word in words]
        self.pos = ["X" if word.upos == "_" else word.upos for word in words]
        self.tags = [penn_tag(word.form, word.upos, word.xpos, word.feats) for word in words]
        self.heads = [word.head for word in words]
        self.relations = [_relation(word) for word in words]
        self.children: dict[int, set[int]] = {word: set() for word in range(-1, len(words))}
        for word, head in enumerate(self.heads):
            self.children[head].add(word)

    def dependents(self, word: int, *relations: str) -> list[int]:
        """List a word's children that have one of these relations, in order."""
        return sorted(child for child in self.children[word] if self.relations[child] in relations)

    def attach(self, word: int, head: int, relation: str | None = None) -> None:
        """Hang a word from another head. Without a `relation`, it keeps the one that it has."""
        self.children[self.heads[word]].remove(word)
        self.children[head].add(word)
        self.heads[word] = head
        if relation:
            self.relations[word] = relation

    def swap(self, word: int, child: int, relation: str) -> None:
        """Put a child in its head's place, and hang the head from it."""
        self.attach(child, self.heads[word], self.relations[word])
        self.attach(word, child, relation)

    def raise_last_name(self, word: int) -> None:
        """Make the last word of a flat name its head."""
        if parts := self.dependents(word, "flat"):
            for part in parts:
                self.relations[part] = "compound"
            self.swap(word, parts[-1], "compound")
            for child in list(self.children[word]):
                self.attach(child, parts[-1])

    def relabel(self, word: int) -> None:
        """Rename a relation where the new name depends on the word or on its head."""
        head, relation = self.heads[word], self.relations[word]
        if relation == "advmod" and self.forms[word] in ("not", "nt", "never"):
            self.relations[word] = "neg"
        elif relation == "mark" and self.tags[word] == "TO":
            self.relations[word] = "aux"
        elif relation == "mark" and self._is_preposition(word):
            self.relations[word] = "case"
        elif relation == "expl" and self.forms[word] == "it":
            self.relations[word] = "nsubj"
        elif relation == "nsubj" and word > head and self.lemmas[head] == "be":
            if self.dependents(head, "expl"):
                self.relations[word] = "pred"
        elif relation == "acl" and self._is_infinitive(word):
            self.relations[word] = "acl" if self.lemmas[head] in CONTROL_NOUNS else "relcl"
        elif relation == "advcl" and self.pos[head] == "ADJ" and self._is_infinitive(word):
            self.relations[word] = "xcomp"
        elif relation == "iobj" and not self.dependents(head, "obj"):
            self.relations[word] = "obj"
        elif relation in ("obl", "nmod") and self.pos[word] == "ADP":
            self.relations[word] = "prep"

    def reshape_complement(self, word: int) -> None:
        """Make the object in "let her go" a subject, and "tired" in "seems tired" a predicate."""
        if self.relations[word] != "xcomp":
            return
        head = self.heads[word]
        objects = [other for other in self.dependents(head, "obj") if other < word]
        verbal = self.pos[word] in VERBAL or self.dependents(word, "cop")
        if objects and self.lemmas[head] in SMALL_CLAUSE_VERBS:
            self.attach(objects[-1], word, "nsubj")
            self.relations[word] = "ccomp"
        elif not (objects or verbal) and self.lemmas[head] in LINKING_VERBS:
            self.relations[word] = "pred"

    def _is_infinitive(self, word: int) -> bool:
        return any(self.tags[child] == "TO" for child in self.dependents(word, "mark", "aux"))

    def _is_preposition(self, mark: int) -> bool:
        """Tell whether a `mark` is a preposition, as in "by running" and "unsure of what to do"."""
        clause = self.heads[mark]
        verb = min([clause, *self.dependents(clause, "aux", "cop")])
        if self.tags[verb] == "VBG":
            return self.forms[mark] not in ("while", "when", "if")
        return self.forms[mark] in ("about", "at", "by", "from", "of", "on", "to", "with")

    def raise_copula(self, word: int) -> None:
        """Make a copula the head of its clause. The predicate keeps its own modifiers."""
        for copula in self.dependents(word, "cop")[::-1]:
            if self.pos[word] == "VERB":
                relation = "ccomp" if self.dependents(word, "nsubj")[1:] else "xcomp"
            else:
                relation = "advmod" if self.pos[word] == "ADV" else "pred"
            moving = [
                child for child in self.children[word] if self._is_of_clause(child, word, copula)
            ]
            if conjuncts := [child for child in moving if self.relations[child] == "conj"]:
                moving += [
                    child for child in self.dependents(word, "conj") if child > min(conjuncts)
                ]
            self.swap(word, copula, relation)
            for child in set(moving) - {copula}:
                self.attach(child, copula)
            word = copula

    def _is_of_clause(self, child: int, predicate: int, copula: int) -> bool:
        """Tell whether a dependent of the predicate belongs to the clause as a whole."""
        relation = self.relations[child]
        if predicate < copula:  # As in "how big is it" and "which side are you on".
            return relation in CLAUSAL or (child > predicate and relation != "case")
        if child < copula or self.pos[predicate] == "VERB":
            return child < copula
        if relation == "conj":
            return self.pos[child] in VERBAL or bool(self.dependents(child, *FINITE))
        if relation == "advmod":
            return child > predicate or (child == copula + 1 and self.pos[predicate] in NOMINAL)
        if relation == "obl":
            return self.pos[predicate] != "ADJ"
        return relation in CLAUSAL or (relation == "punct" and child > predicate)

    def raise_preposition(self, word: int) -> None:
        """Make a preposition the head of its object.

        In "from under the bed" and "out of it", each preposition heads the next.
        """
        if self.relations[word] == "poss":
            return
        for marker in self._prepositions(word):
            if self.relations[word] in ("obl", "nmod", "pred", "advmod", "advcl", "acl", "pobj"):
                self.relations[word] = "prep"
            outside = [child for child in self.children[word] if self._is_outside(child, marker)]
            self.swap(word, marker, "pobj")
            for child in outside:
                self.attach(child, marker)
            if self.forms[marker] in ("out", "instead", "according", "prior", "up", "rather"):
                for part in self.dependents(marker, "fixed")[-1:]:
                    self.relations[part] = "prep"
                    self.attach(word, part)

    def _prepositions(self, word: int) -> list[int]:
        return [child for child in self.dependents(word, "case") if self.tags[child] != "POS"]

    def _is_outside(self, child: int, preposition: int) -> bool:
        """Tell whether a dependent of the object belongs to the whole prepositional phrase."""
        if self.relations[child] == "conj":
            return self.pos[child] == "ADP" or bool(self._prepositions(child))
        return child < preposition < self.heads[child]

    def raise_last_clause(self, word: int) -> None:
        """Make the second of two clauses side by side the head, as in "it rained, she said"."""
        head = self.heads[word]
        if self.relations[word] != "parataxis" or word < head or self.heads[head] >= 0:
            return
        if all(
            self.pos[verb] in VERBAL and self.dependents(verb, "nsubj") for verb in (head, word)
        ):
            self.swap(head, word, "ccomp")
            for child in [child for child in self.children[head] if child > word]:
                self.attach(child, word)

    def lift_conjunction(self, word: int) -> None:
        """Hang each conjunction and later conjunct from the first conjunct."""
        head = self.heads[word]
        if self.relations[word] == "cc" and word < head and self.relations[head] == "conj":
            self.attach(word, self.heads[head])
        while self.relations[word] in ("cc", "conj") and self.relations[self.heads[word]] == "conj":
            self.attach(word, self.heads[self.heads[word]])
