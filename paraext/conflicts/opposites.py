"""A word in the place of its opposite, or of another of its class: "red" and "blue"."""

import numpy as np

from paraext.base.arrays import Bools, Floats, Ints
from paraext.conflicts.comparison import Comparison
from paraext.conflicts.places import NO_SUSPECTS, Suspects, facing, lower_and_higher, slot_features
from paraext.conflicts.polarity import is_negated
from paraext.conflicts.word_pairs import are_opposed, relations_of
from paraext.conflicts.words import AGENT, Trait
from paraext.meaning import Questions
from paraext.meaning.head import builtin_head
from paraext.weights import Features

# Two words may fill one slot by their link, the words before and after them, their governors and
# their roles. So many of those five signs make a suspect of two opposites, of two words of one
# class, and of any two.
SIGNS_FOR_OPPOSITES, SIGNS_FOR_A_CLASS, SIGNS_FOR_ANY = 2, 3, 4


def suspects(comparison: Comparison) -> Suspects:
    """Pair the different words that fill one slot. The less opposed, the better they must fit."""
    rows = _substitutions(comparison)
    if not len(rows):
        return NO_SUSPECTS
    firsts, lasts = _terms(comparison, rows)
    slot = slot_features(comparison, rows, np.stack([firsts, lasts + 1], 2).reshape(-1, 4))
    are_linked = comparison.correspond(*rows.T)
    signs = np.sum([are_linked, *slot.values()], 0) - slot["same slot"]
    is_framed = slot["same before"] & slot["same after"]
    is_close = (are_linked | is_framed) & (signs >= SIGNS_FOR_OPPOSITES)
    kept = np.flatnonzero(is_close | (signs >= SIGNS_FOR_A_CLASS))
    relations = relations_of(comparison.words, comparison.word[rows[kept]])
    enough = signs[kept] >= np.where(relations["main_sisters"], SIGNS_FOR_A_CLASS, SIGNS_FOR_ANY)
    enough |= relations["look alike"] & is_framed[kept]
    is_suspect = are_opposed(relations) | enough & comparison.have(Trait.CONTENT)[rows[kept]].all(1)
    negated = is_negated(comparison) | np.roll(comparison.have(Trait.NEGATOR), 1)
    is_suspect &= np.equal(*negated[rows[kept]].T)  # "Not easy" may well say "hard".
    rows, firsts, lasts = (values[kept[is_suspect]] for values in (rows, firsts, lasts))

    features: Features = {name: holds[is_suspect] for name, holds in relations.items()}
    evidence = _judge(comparison, firsts, lasts)
    features |= {
        "one is under a negation": np.not_equal(*negated[comparison.governors[rows]].T),
        "contradiction": evidence[:, 2],
        "similarity": evidence[:, 3],
    }
    by_side = {"entails": evidence[:, :2], "also there": comparison.count_there[rows] > 0}
    for trait in Trait.NOUN, Trait.VERB, Trait.MODIFIER, Trait.CONTENT:
        by_side[str(trait.name).lower()] = comparison.have(trait)[rows]
    spans = comparison.word_spans(firsts, lasts)
    forms, starts = comparison.words.form_hashes, spans[:, ::2]
    starts -= 2 * ((forms[starts - 2] == hash("re")) & (forms[starts - 1] == hash("-")))
    return Suspects(rows, spans, features | lower_and_higher(by_side))


def _substitutions(comparison: Comparison) -> Ints:
    """Find the different words that face each other, but for two names or two quantities: n × 2."""
    is_new = comparison.have(Trait.CONTENT | Trait.CONTRASTS) & ~comparison.have(Trait.REPLACED)
    is_uncopied = is_new & ~comparison.is_copied
    rows = facing(comparison, is_uncopied, is_uncopied)
    rows = rows[np.not_equal(*comparison.stems[rows].T)]
    rows = np.concatenate([rows, _with_one_stem(comparison, is_new)])
    shared = np.bitwise_and(*comparison.traits[rows].T)
    name = (Trait.CAPITAL | Trait.PROPER).value
    is_wanted = (shared & (Trait.CONTENT | Trait.CONTRASTS).value != 0) & (shared & name != name)
    is_wanted &= shared & (Trait.QUANTITY | Trait.UNIT).value == 0
    # "Bought from" is no conflict with "sold to" where the parties change places too.
    is_preposition = (comparison.roles[rows] == hash("prep")).all(1)
    is_wanted &= (
        ~is_preposition
        | comparison.correspond(*(rows + 1).T)
        | ~comparison.is_copied[rows + 1].all(1)
    )
    return rows.compress(is_wanted & ~_has_other_agent(comparison)[rows].all(1), axis=0)


def _with_one_stem(comparison: Comparison, marked: Bools) -> Ints:
    """Find linked words of one class that share only their stem, as "refill" and "refile" do."""
    words = comparison.words
    rows = np.flatnonzero(marked & comparison.is_copied & (comparison.side % 2 == 0))
    rows = np.stack([rows, comparison.partners[rows]], 1)
    first, second = comparison.word[rows].T
    classes = (Trait.NOUN | Trait.VERB | Trait.MODIFIER).value
    differ = words.lemma_hashes[first] != words.lemma_hashes[second]
    differ &= words.form_hashes[first] != words.form_hashes[second]
    of_one_class = words.traits[first] & words.traits[second] & classes != 0
    return rows.compress(differ & of_one_class & marked[rows[:, 1]], axis=0)


def _terms(comparison: Comparison, rows: Ints) -> tuple[Ints, Ints]:
    """Widen each row by the new words that belong to it, as in "dining room" and "far from".

    Returns the first and the last rows, each in the shape of `rows`.
    """
    words, before, after = comparison.words, rows - 1, rows + 1
    relation_before, relation_after = words.relations[comparison.word[[before, after]]]
    is_hyphenated = words.form_hashes[comparison.word[rows] - 1] == hash("-")
    is_free = ~comparison.is_linked[before] | (comparison.partners[before] == rows[:, ::-1])
    joins_before = is_hyphenated | (relation_before == hash("compound"))
    joins_before |= is_free & (relation_before == hash("amod"))
    joins_after = (relation_after == hash("prep")) & comparison.have(Trait.MODIFIER)[rows]
    joins_after |= relation_after == hash("prt")
    is_new = ~comparison.is_copied
    return rows - (joins_before & is_new[before]), rows + (joins_after & is_new[after])


def _judge(comparison: Comparison, firsts: Ints, lasts: Ints) -> Floats:
    """Have the judge read each suspect, with a word before and after it that both sides share."""
    shared = [
        np.equal(*comparison.stems[rows].T) & ~comparison.is_edge[rows[:, 0]]
        for rows in (firsts - 1, lasts + 1)
    ]
    spans = comparison.word_spans(firsts - shared[0][:, None], lasts + shared[1][:, None])
    table = comparison.words.table
    links = comparison.links[comparison.side[firsts[:, 0]] // 2]
    return builtin_head()(Questions(table, links, spans - table.bounds[links][:, [0, 0, 2, 2]]))


def _has_other_agent(comparison: Comparison) -> Bools:
    """Mark the rows whose agent has another role on the other side, as with "buy" and "sell"."""
    changed = (comparison.roles == AGENT) & (comparison.roles[comparison.partners] != AGENT)
    marked = np.zeros(len(changed), bool)
    marked[comparison.governors[changed & comparison.is_copied]] = True
    return marked
