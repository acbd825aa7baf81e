"""The English words that conflicts turn on, where WordNet does not have them."""

import re
from collections import defaultdict
from enum import IntEnum

from paraext.conflicts.wordnet import is_known
from paraext.text.lexicon import NEGATIONS
from paraext.text.tokens import stem

NEGATORS = NEGATIONS | {"nor", "cannot", "scarcely", "noone"}
NEGATING_VERBS = frozenset(["refuse", "fail", "decline"])  # Before "to".
# These may say what the other side says with a negator.
IMPLICIT_NEGATORS = frozenset(
    """
    refuse fail failure decline deny denial lack stop cease prevent avoid reject oppose ban forbid
    prohibit miss lose ignore doubt refrain keep remain stay rule few little only but unless until
    except instead rather yet still against free absent absence seldom rarely hard difficult lest
    before short far wrong false empty alone silent
    """.split()  # noqa: SIM905
)
# After a negator, these make an idiom that denies nothing.
AFTER_IDLE_NEGATORS = frozenset(
    "only just merely more less fewer later sooner until till matter doubt but long".split()  # noqa: SIM905
)
NEGATING_AFFIX = re.compile(r"^(?:un|in|im|il|ir|dis|non|mis|anti)(?=...)|(?<=...)less$")


class Force(IntEnum):
    """How strongly a modal puts its predicate."""

    NONE = 0
    POSSIBLE = 1
    ADVISABLE = 2
    NECESSARY = 3
    FUTURE = 4


MODALS = dict.fromkeys(["may", "might", "can", "could", "cannot"], Force.POSSIBLE)
MODALS |= dict.fromkeys(["will", "would", "shall"], Force.FUTURE)
MODALS |= {"should": Force.ADVISABLE, "ought": Force.ADVISABLE, "must": Force.NECESSARY}
MODALS_BEFORE_TO = dict.fromkeys(["able", "allow", "permit", "entitle"], Force.POSSIBLE)
MODALS_BEFORE_TO |= dict.fromkeys(["have", "need", "require", "oblige"], Force.NECESSARY)

# No word of a set can stand for another. A comma joins words that can.
CONTRASTS = """
    to,into,toward,towards/from before/after above,over/below,under,beneath up/down for/against
    in,inside,into,indoors/out,outside,outdoors on/off near,close/far behind/ahead
    more,most/less,fewer,least few/many always/sometimes all/some he,him,his/she,her
    happy,glad/sad live,alive/die,dead stay,remain,enter,arrive/leave ask/answer
    start,begin/stop,end,finish accept,agree/reject,refuse easy/hard,impossible friend/enemy
    buy,purchase/sell rise,increase,grow,raise/fall,drop,decrease,cut,reduce win,beat,defeat/lose
    love,like/hate lend/borrow precede/follow
    man,boy/woman,girl king/queen parent/child
    father,dad/mother,mom,mum/son/daughter/brother/sister/husband/wife/uncle/aunt/grandfather/grandmother
    second/minute/hour/day/week/fortnight/month/year/decade/century
    hourly/daily/weekly/monthly/yearly,annual day/night morning/afternoon/evening
    spring/summer/autumn,fall/winter breakfast/lunch/dinner
    north,northern/south,southern/east,eastern/west,western/northeast/northwest/southeast/southwest
    red/orange/yellow/green/blue/purple/pink/brown/black/white/grey,gray,silver
    inch/foot/yard/mile/metre,meter/kilometre,kilometer dollar/euro/pound/cent
"""
# These contrast only before one form of a noun: "all day" is not "every day", but "all men" is
# "every man".
MUTUAL_VERBS = "marry", "wed", "meet", "resemble", "equal", "border", "adjoin", "overlap"
DISTRIBUTIVE = ("all", "every"), ("all", "each")


def _contrasts_by_lemma() -> dict[str, set[str]]:
    contrasts = defaultdict(set)
    for members in (listed.split("/") for listed in CONTRASTS.split()):
        for member in members:
            others = ",".join(other for other in members if other != member).split(",")
            for lemma in member.split(","):
                contrasts[lemma].update(others)
    return dict(contrasts)


CONTRASTS_OF = _contrasts_by_lemma()


def has_negating_affix(lemma: str) -> bool:
    """Tell whether the lemma is another word with an affix such as "un-" or "-less"."""
    return bool(NEGATING_AFFIX.search(lemma)) and is_known(NEGATING_AFFIX.sub("", lemma, 1))


def differ_by_affix(first: str, second: str) -> bool:
    """Tell whether either lemma is the other with a negating affix."""
    short, long = sorted([first, second], key=len)
    return short[:3] in long and short != long and _stem_without_affix(long) == stem(short)


def _stem_without_affix(lemma: str) -> str:
    return stem(NEGATING_AFFIX.sub("", lemma, 1)) if NEGATING_AFFIX.search(lemma) else ""
