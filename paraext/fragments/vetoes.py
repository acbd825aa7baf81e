"""Pairs not worth keeping however well their words link, since they contradict each other."""

import re
from difflib import get_close_matches
from functools import partial
from itertools import permutations, product

from paraext.model.sentences import Sentence, WordSpan
from paraext.text.numbers import is_numeral, numbers
from paraext.text.tokens import NEGATIONS, stem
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
    """Where a judge is to read the pair, it tells "impossible" from "invaluable"."""
    opposed = partial(contradictory, prefixes=not judged)
    tests = opposed, miscounted, renamed, swapped
    return any(test(a, x, b, y) for test in tests)


def contradictory(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan, prefixes: bool) -> bool:
    """Whether negations and opposites flip the meaning an odd number of times."""
    opposites = _opposites(a.parse.lemmas[slice(*x)], b.parse.lemmas[slice(*y)], prefixes)
    return (opposites + _negations(a, x) + _negations(b, y)) % 2 == 1


def contradict(left: list[str], right: list[str]) -> bool:
    """`contradictory` and `miscounted`, as far as the words show without a parse."""
    flips = _opposites(left, right, prefixes=True) + sum(form in NEGATIONS for form in left + right)
    return flips % 2 == 1 or numbers(left) != numbers(right)


def _negations(sentence: Sentence, span: WordSpan) -> int:
    forms, lemmas = sentence.forms, sentence.parse.lemmas
    return sum(
        forms[word] in NEGATIONS
        or (lemmas[word] in NEGATING_VERBS and forms[word + 1 : word + 2] == ["to"])
        for word in range(*span)
    )


def miscounted(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Whether each side has a number that the other lacks, or a noun is counted differently."""
    if not any(map(is_numeral, a.forms[slice(*x)] + b.forms[slice(*y)])):
        return False
    own, other = numbers(a.forms[slice(*x)]), numbers(b.forms[slice(*y)])
    left, right = _counts(a, x), _counts(b, y)
    differ = any(left[noun] != right[noun] for noun in left.keys() & right.keys())
    return differ or bool(own - other and other - own) or _signs(a, x) != _signs(b, y)


def _signs(sentence: Sentence, span: WordSpan) -> int:
    return len(MINUS.findall(sentence.text, *sentence.offsets(*span)))


def _counts(sentence: Sentence, span: WordSpan) -> dict[str, set[float]]:
    parse, counts = sentence.parse, {}
    for word in range(*span):
        if counted := parse.dependents(word, "nummod"):
            counts[parse.lemmas[word]] = numbers(sentence.forms[_first(parse, counted[0]) : word])
        elif any(sentence.forms[k] in ("a", "an") for k in parse.dependents(word, "det")):
            counts[parse.lemmas[word]] = {1.0}
    return {noun: values for noun, values in counts.items() if values}


def _first(parse: Parse, word: int) -> int:
    first = word
    while children := parse.children[word]:
        first = min(first, word := children[0])
    return first


def renamed(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Whether each side has a name that is like nothing in the other sentence."""

    def stranger(own: Sentence, span: WordSpan, other: Sentence) -> bool:
        def known(word: int) -> bool:
            name = own.forms[word]
            return own.words[word].isupper() or bool(get_close_matches(name, other.forms, 1, 0.6))

        parse = own.parse
        named = (w for w in range(*span) if parse.pos[w] == "PROPN" and own.words[w][:1].isupper())
        return any(
            not any(map(known, [word, *parse.dependents(word, "compound")]))
            for word in named
            if parse.relations[word] != "compound" and own.forms[word] not in other.forms
        )

    return stranger(a, x, b) and stranger(b, y, a)


def swapped(a: Sentence, x: WordSpan, b: Sentence, y: WordSpan) -> bool:
    """Whether one who acts on another in one span is acted on by that other in the second."""
    return not _deeds(a, x).isdisjoint((q, p) for p, q in _deeds(b, y))


def _deeds(sentence: Sentence, span: WordSpan) -> set[tuple[str, str]]:
    parse, stems, found = sentence.parse, sentence.stems, set()
    for subject in range(*span):
        verb = parse.heads[subject]
        if parse.relations[subject] == "nsubj" and span[0] <= verb < span[1]:
            found |= {
                (stems[subject], stems[word]) for word in parse.dependents(verb, "obj", "iobj")
            }
            for by in parse.dependents(verb, "prep"):
                if parse.tags[verb] == "VBN" and sentence.forms[by] == "by":
                    found |= {(stems[word], stems[subject]) for word in parse.children[by]}
    return {(p, q) for p, q in found if p != q}


def _opposites(left: list[str], right: list[str], prefixes: bool) -> int:
    own, other = set(left), set(right)
    pairs = product(own - other, other - own)
    return sum((stem(p), stem(q)) in OPPOSITES or (prefixes and _negated(p, q)) for p, q in pairs)


def _negated(p: str, q: str) -> bool:
    return any(
        NEGATING_PREFIX.match(word) and stem(NEGATING_PREFIX.sub("", word)) == stem(other)
        for word, other in ((p, q), (q, p))
    )
