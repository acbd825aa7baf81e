"""How much two texts differ in their words, beyond case, punctuation and spelling."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from paraext.base.memo import Memo
from paraext.text.tokens import fold, is_word, spelt_out

ENDS_IN_RE = "cent|met|theat|lit|fib|somb|lust|spect|calib|sab|meag|scept|mit|sepulch|euv"
# Any other verb in "-al", "-il" or "-ol" may have a twin in "-le", as "refill" has "refile".
DOUBLES_L = "dial|equal|signal|total|pedal|rival|spiral|initial|pencil|enrol|fulfil|[^n]stil|instil"
# British spellings, as American ones. The result is only compared, so it need not be a word.
# A pattern is tried only on words that have its letters, which is several times as quick.
SPELLINGS = [
    (letters, regex.compile(pattern), replacement)
    for letters, pattern, replacement in [
        ("our", r"(?<=\w{3}|^od)our", "or"),
        ("s", r"(?<=\w{3}[iy])s(?=e[sdr]?s?$|ing$|ation|able$)", "z"),
        ("re", rf"(?<={ENDS_IN_RE})re(?=s?$)", "er"),
        ("red", rf"(?<={ENDS_IN_RE})red$", "ered"),
        ("ll", r"(?<=\w{3}el|^[df]uel)l(?=ed$|ing$|[eo]rs?$|ous)", ""),
        ("ll", rf"(?<={DOUBLES_L})l", ""),
        ("llful", r"(?<=^(?:ski|wi)l)l(?=ful)", ""),
        ("ogue", r"(?<=\w{3})ogue(?=s?$)", "og"),
        ("ence", r"(?<=^(?:def|off|lic|pret))ence", "ense"),
        ("e", r"(?<=\w)[ao]e(?=[mdou]\w|st\w|ol)", "e"),
        ("gramme", r"(?<=gram)me(?=s?$)", ""),
        ("dgement", r"(?<=dg)e(?=ment)", ""),
        ("t", r"(?<=^(?:burn|learn|dream|leap|spoil))t$", "ed"),
    ]
]
SYMBOL = regex.compile(r"[\p{Sc}\p{Sm}\p{So}%‰]")
# Words whose case counts: "mW" is not "MW", and "Mb" is not "MB".
CASED_UNIT = regex.compile(r"[0-9.]*(?:m(?:Wh?|V|Pa|J|Hz|N|Bq|Sv)|[kKMGT]b(?:ps)?)")
GROUPED_DIGITS = regex.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st"})
# Elsewhere a hyphen is a matter of style. After these it tells "re-sign" from "resign".
PREFIXES_WITH_TWINS = regex.compile(r"re-(?!e)|co-op$|un-ion|multi-ply|pre-date")
MINUS = frozenset("-−–")
RESPELT = {
    british: american
    for pair in """grey/gray tyre/tire plough/plow cheque/check mould/mold pyjamas/pajamas
    sceptic/skeptic sceptical/skeptical aluminium/aluminum moustache/mustache jewellery/jewelry
    draught/draft kerb/curb cosy/cozy practise/practice storey/story whilst/while amongst/among
    towards/toward afterwards/afterward aeroplane/airplane gaol/jail café/cafe naïve/naive
    façade/facade rôle/role élite/elite début/debut décor/decor cliché/cliche régime/regime
    fiancé/fiance fiancée/fiancee coöperate/cooperate""".split()  # noqa: SIM905
    for british, american in [pair.split("/")]
}


@lru_cache(maxsize=1 << 16)
def normalise_spelling(word: str) -> str:
    """Return one form for a word's cases, ligatures, and British and American spellings.

    Accents and vowel signs stay, but for those of a few English loanwords.

    >>> list(map(normalise_spelling, ["Harbour", "theatres", "travelled", "ﬁnalise", "café"]))
    ['harbor', 'theaters', 'traveled', 'finalize', 'cafe']
    """
    form = fold(word)
    if word[:1].isdigit() or not is_word(word):
        return form.replace(",", "") if GROUPED_DIGITS.fullmatch(form) else form
    form = form.translate(LIGATURES).replace(".", "")
    for suffix in "", "s", "ed", "ing":
        if form.endswith(suffix) and form.removesuffix(suffix) in RESPELT:
            form = RESPELT[form.removesuffix(suffix)] + suffix
    for letters, pattern, replacement in SPELLINGS:
        if letters in form:
            form = pattern.sub(replacement, form)
    return form


def wording(a: Sequence[str], b: Sequence[str]) -> float:
    """Return the share of words, and of pairs of adjacent words, that the other text lacks.

    >>> wording(["A", "grey", "day", "."], ["a", "gray", "day"]), wording(["go"], ["leave"])
    (0.0, 1.0)
    """
    forms_a, forms_b = _compared_forms(a), _compared_forms(b)
    if forms_a == forms_b:
        return 0.0
    if ("-" in a or "-" in b) and _compared_forms(a, joined=True) == _compared_forms(
        b, joined=True
    ):
        return 0.0
    terms_a = Counter([*forms_a, *pairwise(forms_a)])
    terms_b = Counter([*forms_b, *pairwise(forms_b)])
    shared = sum(min(terms_a[term], terms_b[term]) for term in terms_a.keys() & terms_b.keys())
    return 1 - 2 * shared / (terms_a.total() + terms_b.total())


def _compared_forms(tokens: Sequence[str], *, joined: bool = False) -> list[str]:
    """Return the forms that count: of words, of symbols, and of a dash before a number.

    `joined` closes up a hyphen between words.
    """
    tokens = spelt_out(tokens)
    if MINUS.isdisjoint(tokens):
        return list(filter(None, map(_COMPARED_FORM.__getitem__, tokens)))
    forms: list[str] = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if joined and before == "-" and forms and may_join(forms[-1], token):
            forms[-1] = normalise_spelling(forms[-1] + token)
        elif _COMPARED_FORM[token] or (token in MINUS and after[:1].isdigit()):
            forms.append("-" if token in MINUS else _COMPARED_FORM[token])
    return forms


def may_join(first: str, second: str) -> bool:
    """Tell whether two parts are the same word without the hyphen between them."""
    return (first + second).isalpha() and not PREFIXES_WITH_TWINS.match(f"{first}-{fold(second)}")


def _compared_form(token: str) -> str:
    """Give a token's form, which is empty for punctuation."""
    if CASED_UNIT.fullmatch(token):
        return token
    return normalise_spelling(token) if is_word(token) or SYMBOL.match(token) else ""


_COMPARED_FORM = Memo(_compared_form, 1 << 16)
