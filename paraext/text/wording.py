"""How much two texts differ in their words, beyond case, punctuation and spelling."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from paraext.base.memo import Memo
from paraext.text.tokens import fold, is_word

# British spellings, as American ones. The result is only compared, so it need not be a word.
# A pattern is tried only on words that have its letters, which is several times as quick.
SPELLINGS = [
    (letters, regex.compile(pattern), replacement)
    for letters, pattern, replacement in [
        ("our", r"(?<=\w{3}|^od)our", "or"),
        ("s", r"(?<=\w{3}[iy])s(?=e[sdr]?s?$|ing$|ation|able$)", "z"),
        ("re", r"(?<=\w\w[tb])re(?=s?$)", "er"),
        ("red", r"(?<=\w\w[tb])red$", "ered"),
        ("ll", r"(?<=\w{3}[aeio]l)l(?=ed$|ing$|[eo]rs?$|ous|s?$|ment)", ""),
        ("llful", r"(?<=^(?:ski|wi)l)l(?=ful)", ""),
        ("ogue", r"(?<=\w{3})ogue(?=s?$)", "og"),
        ("ence", r"(?<=^(?:def|off|lic|pret))ence", "ense"),
        ("e", r"(?<=\w)[ao]e(?=[mdou]\w|st\w|ol)", "e"),
        ("gramme", r"(?<=gram)me(?=s?$)", ""),
        ("dgement", r"(?<=dg)e(?=ment)", ""),
        ("t", r"(?<=^(?:burn|learn|dream|leap|spoil))t$", "ed"),
    ]
]
SYMBOL, MINUS = regex.compile(r"[\p{Sc}\p{Sm}%]"), frozenset("-−–")
RESPELT = {
    british: american
    for pair in """grey/gray tyre/tire plough/plow cheque/check mould/mold pyjamas/pajamas
    sceptic/skeptic sceptical/skeptical aluminium/aluminum moustache/mustache jewellery/jewelry
    draught/draft kerb/curb cosy/cozy practise/practice storey/story whilst/while amongst/among
    towards/toward afterwards/afterward aeroplane/airplane gaol/jail""".split()  # noqa: SIM905
    for british, american in [pair.split("/")]
}


@lru_cache(maxsize=1 << 16)
def spelt(word: str) -> str:
    """One form for a word's cases, accents, ligatures, and British and American spellings.

    >>> [spelt(word) for word in ("Harbour", "theatres", "travelled", "ﬁnalise", "café")]
    ['harbor', 'theaters', 'traveled', 'finalize', 'cafe']
    """
    if word[:1].isdigit() or not is_word(word):
        return fold(word).replace(",", "")
    form = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(word))))
    for end in "", "s", "ed", "ing":
        if american := RESPELT.get(form.removesuffix(end)) if form.endswith(end) else None:
            form = american + end
    for letters, pattern, replacement in SPELLINGS:
        if letters in form:
            form = pattern.sub(replacement, form)
    return form


def wording(a: Sequence[str], b: Sequence[str]) -> float:
    """The share of words, and of pairs of adjacent words, that the other text lacks.

    >>> wording(["A", "grey", "day", "."], ["a", "gray", "day"]), wording(["go"], ["leave"])
    (0.0, 1.0)
    """
    x, y = _said(a), _said(b)
    if x == y or (("-" in a or "-" in b) and _said(a, joined=True) == _said(b, joined=True)):
        return 0.0
    ours, theirs = Counter([*x, *pairwise(x)]), Counter([*y, *pairwise(y)])
    shared = sum(min(ours[term], theirs[term]) for term in ours.keys() & theirs.keys())
    return 1 - 2 * shared / (ours.total() + theirs.total())


def _said(tokens: Sequence[str], *, joined: bool = False) -> list[str]:
    """Words, symbols, and a dash before a number. `joined` closes up a hyphen between words."""
    if MINUS.isdisjoint(tokens):
        return list(filter(None, map(_SAID.__getitem__, tokens)))
    said: list[str] = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if joined and before == "-" and said and said[-1].isalpha() and token.isalpha():
            said[-1] = spelt(said[-1] + token)
        elif _SAID[token] or (token in MINUS and after[:1].isdigit()):
            said.append("-" if token in MINUS else _SAID[token])
    return said


_SAID: Memo[str, str] = Memo(
    lambda token: spelt(token) if is_word(token) or SYMBOL.match(token) else "", 1 << 16
)
