"""Pairs not worth keeping however well their words link, since they contradict each other."""

import re
from difflib import get_close_matches
from functools import partial
from itertools import permutations, product

from paraext.model.sentences import Sentence, WordSpan
from paraext.text.lexicon import NEGATIONS
from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import stem
from paraext.trees import Parse

NEGATING_VERBS = frozenset(["refuse", "fail", "decline"])  # Before an infinitive.
MINUS = re.compile(r"(?<![^\s(])[-−][0-9]")
NEGATING_PREFIX = re.compile("^(un|in|im|il|ir|dis|non)(?=...)")
# Words that share their contexts, and so their vectors, with their opposites.
OPPOSITES = frozenset(
    pair
    for words in """
    to/from into/from toward/from towards/from before/after above/below over/under up/down in/out
    inside/outside for/against more/less most/least first/last good/bad better/worse best/worst
    big/small large/small high/low long/short old/young old/new hot/cold left/right true/false
    rich/poor strong/weak fast/slow early/late happy/sad alive/dead live/die win/lose buy/sell
    purchase/sell open/close enter/leave arrive/leave stay/leave rise/fall increase/decrease
    love/hate give/take accept/reject accept/refuse admit/deny have/lack remember/forget start/stop
    begin/end push/pull ask/answer friend/enemy man/woman boy/girl father/mother son/daughter
    brother/sister husband/wife king/queen father/son mother/daughter grandfather/grandmother
    parent/child day/night morning/evening north/south east/west few/many easy/hard easy/difficult
    easy/impossible a.m./p.m. am/pm monday/tuesday/wednesday/thursday/friday/saturday/sunday
    """.split()  # noqa: SIM905
    for pair in permutations(map(stem, words.split("/")), 2)
)


def vetoed(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan, *, judged: bool = True) -> bool:
    """Tell whether any veto drops the pair of span `x` in `a` and span `y` in `b`.

    With `judged`, negating prefixes are left to the judge, which tells "impossible" from
    "invaluable".
    """
    opposed = partial(contradictory, prefixes=not judged)
    tests = opposed, miscounted, renamed, swapped
    return any(test(a, x, b, y) for test in tests)


def contradictory(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan, prefixes: bool) -> bool:
    """Tell whether negations and opposites flip the meaning an odd number of times."""
    opposites = _count_opposites(a.parse.lemmas[slice(*x)], b.parse.lemmas[slice(*y)], prefixes)
    return (opposites + _count_negations(a, x) + _count_negations(b, y)) % 2 == 1


def words_contradict(left: list[str], right: list[str]) -> bool:
    """Apply `contradictory` and `miscounted` to lists of words, as far as no parse is needed."""
    flips = _count_opposites(left, right, prefixes=True) + sum(
        form in NEGATIONS for form in left + right
    )
    return flips % 2 == 1 or numbers(left) != numbers(right)


def _count_negations(sentence: Sentence, span: WordSpan) -> int:
    """Count the span's words such as "not", and its negating verbs that "to" follows."""
    forms, lemmas = sentence.forms, sentence.parse.lemmas
    return sum(
        forms[word] in NEGATIONS
        or (lemmas[word] in NEGATING_VERBS and forms[word + 1 : word + 2] == ["to"])
        for word in range(*span)
    )


def miscounted(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Tell whether the spans' numbers conflict.

    They do if each side has a number that the other lacks, if a noun is counted differently, or if
    one side has more minus signs.
    """
    if not any(map(is_numeral, a.forms[slice(*x)] + b.forms[slice(*y)])):
        return False
    a_numbers, b_numbers = numbers(a.forms[slice(*x)]), numbers(b.forms[slice(*y)])
    a_counts, b_counts = _noun_counts(a, x), _noun_counts(b, y)
    return (
        any(a_counts[noun] != b_counts[noun] for noun in a_counts.keys() & b_counts.keys())
        or bool(a_numbers - b_numbers and b_numbers - a_numbers)
        or _count_minus_signs(a, x) != _count_minus_signs(b, y)
    )


def _count_minus_signs(sentence: Sentence, span: WordSpan) -> int:
    return len(MINUS.findall(sentence.text, *sentence.offsets(*span)))


def _noun_counts(sentence: Sentence, span: WordSpan) -> dict[str, set[float]]:
    """Map each counted noun's lemma to its numbers. "a" and "an" count 1."""
    parse = sentence.parse
    counts = {}
    for word in range(*span):
        if numerals := parse.dependents(word, "nummod"):
            start = _leftmost(parse, numerals[0])
            counts[parse.lemmas[word]] = numbers(sentence.forms[start:word])
        elif any(sentence.forms[k] in ("a", "an") for k in parse.dependents(word, "det")):
            counts[parse.lemmas[word]] = {1.0}
    return {noun: values for noun, values in counts.items() if values}


def _leftmost(parse: Parse, word: int) -> int:
    """Find the first word of a word's subtree."""
    first = word
    while children := parse.children[word]:
        word = children[0]
        first = min(first, word)
    return first


def renamed(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Tell whether each side has a name that is like nothing in the other sentence."""
    return _has_unmatched_name(a, x, b) and _has_unmatched_name(b, y, a)


def _has_unmatched_name(sentence: Sentence, span: WordSpan, other: Sentence) -> bool:
    parse, words, forms = sentence.parse, sentence.words, sentence.forms

    def may_match(word: int) -> bool:
        """Tell whether a word is an acronym, or is spelt much like one in the other sentence."""
        return words[word].isupper() or bool(get_close_matches(forms[word], other.forms, 1, 0.6))

    names = (
        word for word in range(*span) if parse.pos[word] == "PROPN" and words[word][:1].isupper()
    )
    return any(
        not any(map(may_match, [word, *parse.dependents(word, "compound")]))
        for word in names
        if parse.relations[word] != "compound" and forms[word] not in other.forms
    )


def swapped(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Tell whether one who acts on another in one span is acted on by that other in the second."""
    reversed_in_b = ((patient, agent) for agent, patient in _agents_and_patients(b, y))
    return not _agents_and_patients(a, x).isdisjoint(reversed_in_b)


def _agents_and_patients(sentence: Sentence, span: WordSpan) -> set[tuple[str, str]]:
    """Find who acts on whom in a span, in the active or the passive, as pairs of stems."""
    parse, stems = sentence.parse, sentence.stems
    pairs = set()
    for subject in range(*span):
        verb = parse.heads[subject]
        if parse.relations[subject] == "nsubj" and span[0] <= verb < span[1]:
            pairs |= {
                (stems[subject], stems[word]) for word in parse.dependents(verb, "obj", "iobj")
            }
            for by in parse.dependents(verb, "prep"):
                if parse.tags[verb] == "VBN" and sentence.forms[by] == "by":
                    pairs |= {(stems[word], stems[subject]) for word in parse.children[by]}
    return {(agent, patient) for agent, patient in pairs if agent != patient}


def _count_opposites(left: list[str], right: list[str], prefixes: bool) -> int:
    """Count the pairs of opposites among the words that only one side has."""
    a_words, b_words = set(left), set(right)
    pairs = product(a_words - b_words, b_words - a_words)
    return sum(
        (stem(a), stem(b)) in OPPOSITES or (prefixes and _differ_by_prefix(a, b)) for a, b in pairs
    )


def _differ_by_prefix(a: str, b: str) -> bool:
    """Tell whether either word is the other with a negating prefix."""
    return any(
        NEGATING_PREFIX.match(word) and stem(NEGATING_PREFIX.sub("", word)) == stem(other)
        for word, other in ((a, b), (b, a))
    )
