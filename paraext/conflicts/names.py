"""A name in the place of another, which is not another spelling or part of it."""

from functools import lru_cache

import numpy as np

from paraext.base.arrays import Bools, Ints
from paraext.conflicts import wordnet
from paraext.conflicts.comparison import Comparison, nearest
from paraext.conflicts.places import NO_SUSPECTS, Suspects, facing, lower_and_higher
from paraext.conflicts.word_pairs import consonants_of, likeness
from paraext.conflicts.words import ParsedWords, Trait
from paraext.coref.lexicon import FEMALE, MALE, PEOPLE
from paraext.text.tokens import is_content

NAMING = Trait.PROPER | Trait.CAPITAL | Trait.RARE
LONGEST_ACRONYM = 6
BY_CHANCE = 0.5
TITLES = MALE | FEMALE | PEOPLE
OF_THE_PAIR = (
    "spelt alike",
    "parts spelt alike",
    "sound alike",
    "same first sound",
    "shortened",
    "both known",
    "one thing",
    "related",
    "of one class",
)


def suspects(comparison: Comparison) -> Suspects:
    """Pair the runs of name words that the other side lacks, or has less often."""
    is_name = comparison.have(NAMING) & comparison.have(Trait.CONTENT)
    is_name &= ~comparison.have(Trait.QUANTITY | Trait.REPLACED)
    is_mutual = comparison.partners[comparison.partners] == np.arange(len(is_name))
    is_surplus = is_name & (comparison.count_here > comparison.count_there)
    is_surplus &= ~(comparison.is_copied & is_mutual)
    rows = facing(comparison, is_surplus, is_surplus, far=True)
    rows = rows[np.not_equal(*comparison.stems[rows].T)]
    if not len(rows):
        return NO_SUSPECTS
    firsts, lasts = (ends[rows] for ends in _runs(comparison, is_surplus))
    spans = comparison.word_spans(firsts, lasts)
    _, kept = np.unique(firsts[:, 0] << 32 | firsts[:, 1], return_index=True)
    kept = kept[~_share_a_full_name(comparison.words, spans[kept])]
    kept = kept[~_title_faces_first_name(comparison, lasts[kept])]
    firsts, lasts, spans = firsts[kept], lasts[kept], spans[kept]

    forms = comparison.words.forms
    names = [tuple(forms[start:end]) for start, end in spans.reshape(-1, 2).tolist()]
    described = np.array(list(map(_describe, names[::2], names[1::2])), float)
    features = dict(zip(OF_THE_PAIR, described.reshape(-1, len(OF_THE_PAIR)).T, strict=True))
    is_common = [all(map(wordnet.is_common_word, name)) for name in names]
    other_sides = comparison.spans[comparison.side[lasts] ^ 1].reshape(-1, 2).tolist()
    is_acronym = [
        _is_acronym(name, forms[start:end])
        for name, (start, end) in zip(names, other_sides, strict=True)
    ]
    is_kept_name = is_name & comparison.is_copied
    surplus = comparison.count_by_side(is_surplus)
    by_side = {
        "proper": comparison.have(Trait.PROPER)[lasts],
        "capital": comparison.have(Trait.CAPITAL)[lasts],
        "caseless": comparison.have(Trait.CASELESS)[lasts],
        "common word": np.reshape(is_common, (-1, 2)),
        "acronym": np.reshape(is_acronym, (-1, 2)),
        "initial": np.reshape([len(name[-1].rstrip(".")) < 2 for name in names], (-1, 2)),
        "also there": comparison.count_there[lasts] > 0,
        "linked elsewhere": comparison.strengths[lasts]
        * (_outside(comparison.partners[lasts], firsts[:, ::-1], lasts[:, ::-1])),
        "before a shared name": is_kept_name[lasts + 1],
        "after a shared name": is_kept_name[firsts - 1],
        "words": np.log1p(lasts - firsts),
        "surplus": np.log1p(surplus[comparison.side[lasts]]),
    }
    return Suspects(lasts, spans, features | lower_and_higher(by_side))


def _outside(rows: Ints, firsts: Ints, lasts: Ints) -> Bools:
    return (rows < firsts) | (rows > lasts)


def _runs(comparison: Comparison, marked: Bools) -> tuple[Ints, Ints]:
    """Give each marked row the first and the last of its run. A comma ends a run."""
    after_comma = comparison.words.have(Trait.COMMA)[comparison.word - 1]
    continues = marked & np.roll(marked, 1) & ~after_comma
    return nearest(~continues)[0], nearest(~np.roll(continues, -1))[1]


def _share_a_full_name(words: ParsedWords, spans: Ints) -> Bools:
    """Tell whether any sentence joins each two names into one, as "Ada" and "Byron"."""
    is_name = words.have(Trait.PROPER) & (words.relations == hash("compound"))
    parts = np.flatnonzero(is_name & words.have(Trait.PROPER)[words.heads])
    full_names = words.stems[parts] ^ words.stems[words.heads[parts]]
    return np.isin(words.stems[spans[:, 1] - 1] ^ words.stems[spans[:, 3] - 1], full_names)


def _title_faces_first_name(comparison: Comparison, lasts: Ints) -> Bools:
    """Tell whether each two names (n × 2) are as in "Ms. Byron" and "Ada Byron"."""
    forms = [comparison.words.forms[word] for word in comparison.word[lasts].ravel().tolist()]
    is_title = np.reshape([form.rstrip(".") in TITLES for form in forms], (-1, 2))
    return np.asarray(np.not_equal(*is_title.T) & comparison.correspond(*(lasts + 1).T))


@lru_cache(maxsize=1 << 14)
def _describe(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[float, ...]:
    """Give the features in OF_THE_PAIR."""
    a, b = (
        " ".join(name).replace(".", "").replace("-", " ").split() or [""]
        for name in (first, second)
    )
    sounds_a, sounds_b = consonants_of("".join(a)), consonants_of("".join(b))
    relations = wordnet.relations_between(_entry_name(a), _entry_name(b))
    return (
        _beyond_chance("".join(a), "".join(b)),
        max(_beyond_chance(x, y) for x in (a[0], a[-1]) for y in (b[0], b[-1])),
        _beyond_chance(sounds_a, sounds_b),
        sounds_a[:1] == sounds_b[:1],
        any(x[:3] == y[:3] for x in a for y in b),
        relations.known,
        relations.synonyms,
        relations.related or relations.hypernym or relations.similar,
        relations.cousins,
    )


def _beyond_chance(first: str, second: str) -> float:
    """Measure how much more alike two spellings are than any two short names may be."""
    return max(likeness(first, second) - BY_CHANCE, 0) / (1 - BY_CHANCE)


def _entry_name(name: list[str]) -> wordnet.Word:
    """Choose the name as WordNet has it: whole, or else by its last word."""
    whole = " ".join(name)
    return whole if wordnet.is_known(whole) else name[-1], wordnet.NOUN


def _is_acronym(name: tuple[str, ...], other: list[str]) -> bool:
    """Tell whether a name has the initials of words that follow each other on the other side."""
    letters = "".join(name).replace(".", "")
    if not 1 < len(letters) <= LONGEST_ACRONYM:
        return False
    with_stop_words = "".join([form[:1] for form in other])
    without = "".join([form[:1] for form in other if is_content(form)])
    return letters in with_stop_words or letters in without
