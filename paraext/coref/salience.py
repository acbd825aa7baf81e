"""How likely a pronoun is to stand for each entity, from cues that each shift its log odds."""

from collections.abc import Iterable
from math import exp, log
from operator import itemgetter

from paraext.coref import syntax
from paraext.coref.candidates import Candidate
from paraext.coref.entities import AGREEING, Entity, Gender, Kind
from paraext.trees import Parse
from paraext.weights import Weights

UNSEEN: dict[Gender, Kind] = {"he": "he", "she": "she", "it": "thing", "they": "people"}
MOST_ENTITIES = 3  # Entities that a pronoun passes on to later pronouns.
FURTHEST = 4  # Sentences back, beyond which all count alike.
BARRED = 0.01  # What is left of the odds that syntax rules out, since a parse can be wrong.
BACK = [f"{count} back" for count in range(FURTHEST + 1)]
SUBJECTS = "subject", "main subject"
OF_UNSURE_GENDER = frozenset(["person", "name", "creature", "agent"])
# One way for a pronoun to stand for an entity: the entity, its prior, and the log odds of its cues.
Option = tuple[Entity, float, float]


class Context:
    """A pronoun's place in its sentence, whose candidates are in `by_head` by their head words.

    The `weights` are only added up and scaled. So the fitting can give a unit vector for each, and
    get an option's cues in the place of its log odds.
    """

    def __init__(
        self,
        parse: Parse,
        pronoun: Candidate,
        gender: Gender,
        by_head: dict[int, Candidate],
        weights: Weights,
    ) -> None:
        self._pronoun = pronoun
        self._gender = gender
        self._by_head = by_head
        self._weights = weights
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
            if word in by_head:
                self._barred |= by_head[word].belief

    def options(self, recent: Iterable[Candidate]) -> list[Option]:
        """Weigh the agreeing candidates, which are given latest first.

        The first option is an entity that the text has not mentioned.
        """
        weights, barred = self._weights, self._barred
        options = [(Entity(UNSEEN[self._gender]), 1.0, weights[f"unseen {self._gender}"])]
        topic_shift = 0  # The latest sentence that turns to a named person.
        for rank, candidate in enumerate([*self._following(), *recent], 1):
            log_odds = self._salience(candidate) + weights["rank"] * log(rank)
            if candidate.sentence < topic_shift:
                log_odds += weights["before topic shift"]
            elif candidate.named and self._shifts_topic(candidate):
                topic_shift = candidate.sentence
            for entity, belief in candidate.belief.items():
                prior = belief * (1 - (1 - BARRED) * barred[entity]) if entity in barred else belief
                options.append((entity, prior, log_odds + self._agreement(entity, candidate)))
        return options

    def _following(self) -> list[Candidate]:
        """Find the subjects that the pronoun may look ahead to: "When she came, Ann sat down"."""
        return [
            later
            for word in self._subjects[:2]
            if word > self._pronoun.word
            and word not in self._ancestors
            and (later := self._by_head.get(word))
            and later.entity
            and self._gender in AGREEING[later.entity.kind]
        ]

    def _shifts_topic(self, candidate: Candidate) -> bool:
        """Tell whether a name is that of a person, as the subject of an earlier sentence."""
        return (
            candidate.role == "main subject"
            and candidate.sentence < self._pronoun.sentence
            and candidate.quoted == self._pronoun.quoted
            and candidate.entity is not None
            and candidate.entity.kind in ("he", "she", "person")
            and candidate.entity not in self._barred
            and candidate.entity.share(self._gender) > 0.3
        )

    def _salience(self, candidate: Candidate) -> float:
        """Add up the cues of a candidate's role and of its place relative to the pronoun."""
        pronoun, weights = self._pronoun, self._weights
        back = pronoun.sentence - candidate.sentence
        log_odds = (
            weights["role " + candidate.role] + weights[BACK[back if back < FURTHEST else -1]]
        )
        if candidate.gender:
            log_odds += weights["pronoun"]
        if candidate.quoted != pronoun.quoted:
            log_odds += weights["across quotes"]
        if not back:
            if position := self._position(candidate.word):
                log_odds += weights[position]
        elif pronoun.role in SUBJECTS and candidate.role in SUBJECTS:
            log_odds += weights["both subjects"]
        return log_odds

    def _position(self, word: int) -> str | None:
        """Name the place of a candidate in the pronoun's own sentence."""
        if word > self._pronoun.word:
            return "follows"
        if word in self._subjects:
            is_object = self._pronoun.role in ("object", "oblique")
            return "subject above object" if is_object else "subject above"
        if word in self._ancestors:
            return "encloses"
        if word in self._addressees:
            return "addressee"
        return "object above" if word in self._objects else None

    def _agreement(self, entity: Entity, candidate: Candidate) -> float:
        """Add up the cues of how well the entity itself suits the pronoun."""
        weights = self._weights
        log_odds = 0.0
        if entity.kind in OF_UNSURE_GENDER:
            log_odds += weights["share"] * log(entity.share(self._gender))
        if not candidate.gender:
            log_odds += weights[f"{entity.kind} as {self._gender}"]
            log_odds += weights["mentions"] * log(1 + entity.mentions)
        if not entity.label:
            log_odds += weights["unseen again" if candidate.gender else "vague"]
        return log_odds


def likeliest(options: Iterable[Option]) -> dict[Entity, float]:
    """Give the likeliest entities their probabilities, best first."""
    odds: dict[Entity, float] = {}
    for entity, prior, log_odds in options:
        odds[entity] = odds.get(entity, 0.0) + prior * exp(log_odds)
    total = sum(odds.values())
    ranked = sorted(odds.items(), key=itemgetter(1), reverse=True)
    return {entity: value / total for entity, value in ranked[:MOST_ENTITIES]}
