"""Which language a text is in."""

from collections.abc import Sequence

import pycld2
import regex

from paraext.base.errors import InputError
from paraext.text.lexicon import STOP_WORDS

SAMPLE_SENTENCES = 30  # The most sentences that the detector reads.
SAMPLE_CHARACTERS = 1_500  # The most characters.
GUESS_FROM = 200  # Characters, from which the detector's best guess is taken.
UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}]")
LETTER = regex.compile(r"\p{L}")
WORD = regex.compile(r"\p{L}+")
TAG = regex.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
SCRIPTS = {
    "zh": regex.compile(r"\p{Han}"),
    "ja": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"),
}
OLD_CODES = {"iw": "he", "jw": "jv"}
ENGLISH_STOP_WORDS = 0.15  # Of a sentence's words.


def language_of(sentences: Sequence[str]) -> str | None:
    """Detect the language that the text opens in. Return its code, or None if it cannot be told."""
    sample = " ".join(sentences[:SAMPLE_SENTENCES])[:SAMPLE_CHARACTERS].replace("\n", " ")
    # The detector refuses control characters and unassigned ones.
    text = sample if sample.isprintable() else UNREADABLE.sub(" ", sample)
    reliable, _, guesses = pycld2.detect(text, isPlainText=True, bestEffort=len(text) >= GUESS_FROM)
    code: str = guesses[0][1]  # The best guess comes first, as (name, code, percent, score).
    if reliable and code != "un":
        return OLD_CODES.get(code, code)
    # A few characters of a script that one language has to itself are enough.
    letters = len(LETTER.findall(text))
    for language, script in SCRIPTS.items():
        if 2 * len(script.findall(text)) > letters:
            return language
    return None


def check_language_code(code: object) -> str:
    """Check a language tag such as "de" or "pt-BR", and return it in that spelling."""
    tag = code.strip().replace("_", "-") if isinstance(code, str) else ""
    if not TAG.fullmatch(tag):
        raise InputError(f"a language is a code such as de or pt-BR, not {code!r:.40}")
    language, dash, subtags = tag.partition("-")
    return language.lower() + dash + subtags


def primary_language(code: str) -> str:
    """Return a tag's language without the region, in two letters if it has such a code.

    >>> tuple(map(primary_language, ["pt-BR", "deu", "ceb"]))
    ('pt', 'de', 'ceb')
    """
    language = code.partition("-")[0].lower()
    if len(language) == 3:
        from langcodes import Language

        return Language.get(language).prefer_macrolanguage().language or language
    return language


def is_foreign(sentences: Sequence[str]) -> bool:
    """Tell whether the text is in another language than English; False if too short to tell."""
    return language_of(sentences) not in ("en", None)


def is_foreign_sentence(text: str, by_default: bool) -> bool:
    """Tell whether one sentence is in another language than English.

    A few names mislead the detector, so it is believed only where English stop words are few.
    """
    words = WORD.findall(text.lower())
    is_like_english = sum(word in STOP_WORDS for word in words) > ENGLISH_STOP_WORDS * len(words)
    language = language_of([text])
    if language is None:
        return by_default
    return language != "en" and (by_default or not is_like_english)
