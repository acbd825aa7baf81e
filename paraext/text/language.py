"""Which language a text is in."""

from collections.abc import Sequence

import pycld2
import regex

from paraext.base.errors import InputError

SAMPLE, LONGEST = 30, 1_500  # Sentences and characters.
ENOUGH = 200  # Characters, from which the detector's best guess is taken.
UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}]")
LETTER, TAG = regex.compile(r"\p{L}"), regex.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
SCRIPTS = {
    "zh": regex.compile(r"\p{Han}"),
    "ja": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"),
}
OLD_CODES = {"iw": "he", "jw": "jv"}
ONLY_ENGLISH = "does not look like English, and these know English only: {}"


def language_of(sentences: Sequence[str]) -> str | None:
    """The code of the language that the text opens in, if that can be told."""
    sample = " ".join(sentences[:SAMPLE])[:LONGEST].replace("\n", " ")
    # The detector refuses control characters and unassigned ones.
    text = sample if sample.isprintable() else UNREADABLE.sub(" ", sample)
    reliable, _, ((_, code, *_), *_) = pycld2.detect(
        text, isPlainText=True, bestEffort=len(text) >= ENOUGH
    )
    if reliable and code != "un":
        return OLD_CODES.get(code, code)
    # A few characters of a script that one language has to itself are enough.
    letters = len(LETTER.findall(text))
    return next(
        (own for own, mark in SCRIPTS.items() if 2 * len(mark.findall(text)) > letters), None
    )


def checked_code(code: object) -> str:
    """A language tag such as "de" or "pt-BR"."""
    if not (isinstance(code, str) and TAG.fullmatch(tag := code.strip().replace("_", "-"))):
        raise InputError(f"a language is a code such as de or pt-BR, not {code!r:.40}")
    language, dash, rest = tag.partition("-")
    return language.lower() + dash + rest


def primary(code: str) -> str:
    """Without the region, and in two letters if it has such a code.

    >>> primary("pt-BR"), primary("deu"), primary("ceb")
    ('pt', 'de', 'ceb')
    """
    if len(language := code.partition("-")[0].lower()) == 3:
        from langcodes import Language

        return Language.get(language).prefer_macrolanguage().language or language
    return language


def is_foreign(sentences: Sequence[str]) -> bool:
    """False for a text too short to tell."""
    return language_of(sentences) not in ("en", None)
