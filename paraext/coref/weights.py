"""What each cue adds to an entity's log odds: rounded from a fit to LitBank and OntoGUM."""

from paraext.coref.entities import Gender, Kind

ROLE = {
    "main subject": 0.6,
    "subject": 0.3,
    "possessor": 0.3,
    "object": -0.2,
    "oblique": -0.5,
    "modifier": -0.6,
    "other": -0.7,
}
SENTENCES_BACK = (1.4, 0.4, -0.6, -0.9, -1.2)
PRONOUN = 1.3
ACROSS_QUOTES = -1.9
BOTH_SUBJECTS = 0.4
BEFORE_TOPIC_SHIFT = -1.0

# Where a candidate in the pronoun's own sentence stands.
FOLLOWS = -2.3
SUBJECT_ABOVE = 0.5
SUBJECT_ABOVE_OBJECT = -0.1
ENCLOSES = -0.4
ADDRESSEE = 1.0
OBJECT_ABOVE = 0.4

# Factors of logarithms: of a candidate's place in line, and of its entity's mentions and share.
RANK = -0.5
MENTIONS = 0.5
SHARE = 1.0

_HUMAN: dict[Kind, float] = {"he": 0.5, "she": 0.5, "person": 0.5}
_HUMAN |= {"name": -0.8, "creature": -0.8, "agent": -1.5}
KIND: dict[Gender, dict[Kind, float]] = {
    "he": _HUMAN,
    "she": _HUMAN,
    "it": {"name": 1.0, "agent": 1.0, "creature": 0.5, "thing": 0.2, "group": -0.6},
    "they": {"people": 0.8, "group": 0.0, "things": -0.4, "pair": 0.0},
}
# That the referent is none of the candidates, and that an earlier pronoun's was not either.
UNSEEN: dict[Gender, float] = {"he": -1.1, "she": -1.1, "it": 1.6, "they": 0.7}
UNSEEN_AGAIN = -0.5
VAGUE = -1.0

# What is left of the odds that syntax rules out, since a parse can be wrong.
BARRED = 0.01
