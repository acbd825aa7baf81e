"""How likely a pronoun is to stand for each entity, from cues that each shift its log odds."""

from collections.abc import Iterable
from math import exp, log

from paraext.coref import syntax, weights
from paraext.coref.candidates import Candidate
from paraext.coref.entities import AGREEING, Entity, Gender, Kind
from paraext.model.trees import Parse

UNSEEN: dict[Gender, Kind] = {"he": "he", "she": "she", "it": "thing", "they": "people"}
KEPT = 3  # Entities that a pronoun passes on to later pronouns.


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

    def weigh(self, recent: Iterable[Candidate]) -> dict[Entity, float]:
        """The likeliest entities, best first, given the agreeing candidates, latest first.

        One may be a new entity without a label, for a referent that is none of them.
        """
        odds = {Entity(UNSEEN[self._gender]): exp(weights.UNSEEN[self._gender])}
        shift = 0  # The latest sentence that turns to a named person.
        for rank, candidate in enumerate([*self._following(), *recent], 1):
            score = self._salience(candidate) + weights.RANK * log(rank)
            if candidate.sentence < shift:
                score += weights.BEFORE_TOPIC_SHIFT
            elif self._shifts_topic(candidate):
                shift = candidate.sentence
            for entity, belief in candidate.belief.items():
                free = 1 - (1 - weights.BARRED) * self._barred.get(entity, 0.0)
                more = belief * free * exp(score + self._fit(entity, candidate))
                odds[entity] = odds.get(entity, 0.0) + more
        total = sum(odds.values())
        ranked = sorted(odds.items(), key=lambda item: -item[1])
        return {entity: value / total for entity, value in ranked[:KEPT]}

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

    def _salience(self, candidate: Candidate) -> float:
        pronoun = self._pronoun
        back = min(pronoun.sentence - candidate.sentence, len(weights.SENTENCES_BACK) - 1)
        score = weights.ROLE[candidate.role] + weights.SENTENCES_BACK[back]
        if candidate.gender:
            score += weights.PRONOUN
        if candidate.quoted != pronoun.quoted:
            score += weights.ACROSS_QUOTES
        if not back:
            score += self._position(candidate.word)
        elif pronoun.role.endswith("subject") and candidate.role.endswith("subject"):
            score += weights.BOTH_SUBJECTS
        return score

    def _position(self, word: int) -> float:
        if word > self._pronoun.word:
            return weights.FOLLOWS
        if word in self._subjects:
            is_object = self._pronoun.role in ("object", "oblique")
            return weights.SUBJECT_ABOVE_OBJECT if is_object else weights.SUBJECT_ABOVE
        if word in self._ancestors:
            return weights.ENCLOSES
        if word in self._addressees:
            return weights.ADDRESSEE
        return weights.OBJECT_ABOVE if word in self._objects else 0.0

    def _fit(self, entity: Entity, candidate: Candidate) -> float:
        score = 0.0
        if entity.kind in ("person", "name", "creature", "agent"):
            score += weights.SHARE * log(entity.share(self._gender))
        if candidate.gender:
            return score if entity.label else score + weights.UNSEEN_AGAIN
        score += weights.KIND[self._gender][entity.kind]
        score += weights.MENTIONS * log(1 + entity.mentions)
        return score if entity.label else score + weights.VAGUE
