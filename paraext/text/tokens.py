"""One tokenisation for every stage, close to the Penn Treebank's, and the forms of a word."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import regex
import Stemmer

from paraext.text.lexicon import STOP_WORDS

_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
_NOT = r"(?i:n['’]t)\b"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[\w--{UNSPACED}]"
TOKEN = regex.compile(
    rf"""
      (?:Mrs?|Ms|Dr|St|Jr|Sr|Prof|Lt|Col|Gen|Capt|Sgt|vs|[A-HJ-Z])\.
    | (?:[A-Za-z]\.){{2,}}
    | \d+(?:[.,:]\d+)+
    | {_LETTER}+?(?={_NOT}) | {_NOT} | (?i:can)(?=not\b)
    | (?<!\W)['’]{_CLITIC}
    | {_LETTER}+(?:['’](?!{_CLITIC}){_LETTER}+)*
    | \.\.+ | --+ | \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
LONGEST_ABBREVIATION = len("Prof.")
_UNWANTED_SPACE = regex.compile(r" (?=[-,.;:?!%)](?: |$)|'(?:s|d)?(?: |$))|(?<= -) |(?<=[($]) ")
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_FULL_FORMS = {"n't": "not", "'ll": "will", "'re": "are", "'m": "am", "'ve": "have"}
_FULL_FORMS |= {"``": '"', "''": '"'}
# What is left of "can't" and "won't". Anywhere else, these are other words.
BEFORE_NOT = {"ca": "can", "wo": "will"}
_CONTRACTED_NOT = frozenset(["n't", "n’t", "N'T", "N’T"])


def tokenise(text: str) -> list[str]:
    """Split a text into tokens. Every character but white space is in exactly one.

    >>> tokenise("Dr. House can't pay Wilson's $1,000.")
    ['Dr.', 'House', 'ca', "n't", 'pay', 'Wilson', "'s", '$', '1,000', '.']
    """
    return list(chain.from_iterable(map(_split, text.split())))


@lru_cache(maxsize=1 << 17)
def _split(chunk: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(chunk))


def spans_of(words: list[str], text: str) -> list[tuple[int, int]]:
    """Return each word's span of characters in the text, which must hold them in order."""
    spans = []
    end = 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans


def compose_accents(text: str) -> str:
    """Compose letters with their accents, as in Unicode's NFC."""
    return unicodedata.normalize("NFC", text)


def plain(text: str) -> str:
    """Straighten quotes and compose accents, giving the form that models and comparisons see."""
    return text if text.isascii() else compose_accents(text).translate(_STRAIGHT)


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Return the form under which two spellings count as the same word."""
    lower = plain(word).lower()
    return _FULL_FORMS.get(lower, lower)


def spelt_out(words: Sequence[str]) -> Sequence[str]:
    """Spell out the first halves of "can't" and "won't".

    >>> spelt_out(["CA", "ca", "n't"])
    ['CA', 'can', "n't"]
    """
    if _CONTRACTED_NOT.isdisjoint(words):
        return words
    return [
        BEFORE_NOT.get(word.lower(), word) if following in _CONTRACTED_NOT else word
        for word, following in pairwise([*words, ""])
    ]


def fold_all(words: Sequence[str]) -> list[str]:
    """Fold each of a sequence of tokens."""
    return list(map(fold, spelt_out(words)))


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Return the English stem of a word's folded form."""
    # A stemmer holds state, so threads cannot share one; making one costs a microsecond.
    return str(Stemmer.Stemmer("english", 0).stemWord(fold(word)))


@lru_cache(maxsize=1 << 17)
def is_word(token: str) -> bool:
    """Tell whether the token is more than punctuation."""
    return any(character.isalnum() for character in token)


@lru_cache(maxsize=1 << 17)
def is_content(token: str) -> bool:
    """Tell whether the token is neither punctuation nor an English stop word."""
    return is_word(token) and fold(token) not in STOP_WORDS


def forms_of(text: str) -> list[str]:
    """Tokenise a text and fold each token."""
    return fold_all(tokenise(text))


def word_forms_of(chunk: str) -> list[str]:
    """Give the forms of a text without its punctuation. That is quickest for a single word.

    >>> word_forms_of("“Well,"), word_forms_of("Mr."), word_forms_of("can't—go")
    (['well'], ['mr.'], ['can', 'not', 'go'])
    """
    bare = chunk.strip(',;:!?"()“”')
    if len(bare) > LONGEST_ABBREVIATION:
        bare = bare.removesuffix(".")
    if bare.isascii() and bare.isalpha() and (form := bare.lower()) != "cannot":
        return [form]
    return list(filter(is_word, forms_of(chunk)))


def text_of(forms: Iterable[str]) -> str:
    """Join forms into the one spelling under which a phrase is stored.

    >>> text_of(forms_of("The Queen’s  well-known dogs don't"))
    "the queen's well-known dogs do not"
    """
    text = " ".join(forms)
    return text if text.replace(" ", "").isalnum() else str(_UNWANTED_SPACE.sub("", text))
