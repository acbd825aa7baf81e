"""How likely a pronoun is to stand for each entity, from cues that each shift its log odds."""

from collections.abc import Iterable, Iterator
from math import exp, log
from typing import NamedTuple

from paraext.base.weights import Weights
from paraext.coref import syntax
from paraext.coref.candidates import Candidate
from paraext.coref.entities import AGREEING, Entity, Gender, Kind
from paraext.model.trees import Parse

UNSEEN: dict[Gender, Kind] = {"he": "he", "she": "she", "it": "thing", "they": "people"}
KEPT = 3  # Entities that a pronoun passes on to later pronouns.
FURTHEST = 4  # Sentences back, beyond which all count alike.
BARRED = 0.01  # What is left of the odds that syntax rules out, since a parse can be wrong.


class Option(NamedTuple):
    """One way for a pronoun to stand for an entity. Each cue has a weight in weights.json."""

    entity: Entity
    prior: float
    cues: dict[str, float]


class Context:
    """A pronoun's place in its sentence, whose candidates are `here` by their head words."""

    def __init__(
        self, parse: Parse, pronoun: Candidate, gender: Gender, here: dict[int, Candidate]
    ) -> None:
        self._pronoun, self._gender, self._here = pronoun, gender, here
        self._ancestors = syntax.ancestors(parse, pronoun.word)
        self._subjects = syntax.subjects_above(parse, pronoun.word)
        self._objects = [
            word for head in self._ancestors for word in parse.dependents(head, "obj", "iobj")
        ]
        self._addressees = [
            word
            for head in self._ancestors
            if parse.relations[head] in ("ccomp", "xcomp")
            for word in parse.dependents(parse.heads[head], "obj", "iobj")
        ]
        self._barred: dict[Entity, float] = {}
        for word in syntax.disjoint(parse, pronoun.word):
            if word in here:
                self._barred |= here[word].belief

    def options(self, recent: Iterable[Candidate]) -> Iterator[Option]:
        """Given the agreeing candidates, latest first. The first is a referent that is none."""
        yield Option(Entity(UNSEEN[self._gender]), 1.0, {f"unseen {self._gender}": 1})
        shift = 0  # The latest sentence that turns to a named person.
        for rank, candidate in enumerate([*self._following(), *recent], 1):
            cues = dict.fromkeys(self._salience(candidate), 1.0) | {"rank": log(rank)}
            if candidate.sentence < shift:
                cues["before topic shift"] = 1
            elif self._shifts_topic(candidate):
                shift = candidate.sentence
            for entity, belief in candidate.belief.items():
                free = 1 - (1 - BARRED) * self._barred.get(entity, 0.0)
                yield Option(entity, belief * free, cues | self._fit(entity, candidate))

    def _following(self) -> list[Candidate]:
        """The subject that the pronoun may look ahead to: "When she came, Ann sat down"."""
        return [
            later
            for word in self._subjects[:2]
            if word > self._pronoun.word
            and word not in self._ancestors
            and (later := self._here.get(word))
            and later.entity
            and self._gender in AGREEING[later.entity.kind]
        ]

    def _shifts_topic(self, candidate: Candidate) -> bool:
        """Whether it is a person, named as the subject of an earlier sentence."""
        return (
            candidate.named
            and candidate.role == "main subject"
            and candidate.sentence < self._pronoun.sentence
            and candidate.quoted == self._pronoun.quoted
            and candidate.entity is not None
            and candidate.entity.kind in ("he", "she", "person")
            and candidate.entity not in self._barred
            and candidate.entity.share(self._gender) > 0.3
        )

    def _salience(self, candidate: Candidate) -> Iterator[str]:
        pronoun = self._pronoun
        back = min(pronoun.sentence - candidate.sentence, FURTHEST)
        yield from (f"role {candidate.role}", f"{back} back")
        if candidate.gender:
            yield "pronoun"
        if candidate.quoted != pronoun.quoted:
            yield "across quotes"
        if not back:
            yield from self._position(candidate.word)
        elif pronoun.role.endswith("subject") and candidate.role.endswith("subject"):
            yield "both subjects"

    def _position(self, word: int) -> Iterator[str]:
        """Where a candidate in the pronoun's own sentence stands."""
        if word > self._pronoun.word:
            yield "follows"
        elif word in self._subjects:
            is_object = self._pronoun.role in ("object", "oblique")
            yield "subject above object" if is_object else "subject above"
        elif word in self._ancestors:
            yield "encloses"
        elif word in self._addressees:
            yield "addressee"
        elif word in self._objects:
            yield "object above"

    def _fit(self, entity: Entity, candidate: Candidate) -> dict[str, float]:
        cues: dict[str, float] = {}
        if entity.kind in ("person", "name", "creature", "agent"):
            cues["share"] = log(entity.share(self._gender))
        if not candidate.gender:
            cues |= {f"{entity.kind} as {self._gender}": 1, "mentions": log(1 + entity.mentions)}
        if not entity.label:
            cues["unseen again" if candidate.gender else "vague"] = 1
        return cues


def likeliest(options: Iterable[Option], weights: Weights) -> dict[Entity, float]:
    """The probabilities of the likeliest entities, best first."""
    odds: dict[Entity, float] = {}
    for entity, prior, cues in options:
        score = sum([weights[name] * value for name, value in cues.items()])
        odds[entity] = odds.get(entity, 0.0) + prior * exp(score)
    total = sum(odds.values())
    ranked = sorted(odds.items(), key=lambda item: -item[1])
    return {entity: value / total for entity, value in ranked[:KEPT]}
