"""Stems and stop words by language. One that the libraries lack has neither."""

from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from paraext.text.lexicon import STOP_WORDS
from paraext.text.tokens import fold, is_content, is_word, stem


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Return the function from a word to its stem, or to its folded form if there is no stemmer.

    >>> stemmer("de")("Häusern"), stemmer("en")("houses"), stemmer("zu")("Izindlu")
    ('haus', 'hous', 'izindlu')
    """
    if language == "en":
        return stem
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return fold
    return lru_cache(1 << 17)(lambda word: str(Stemmer.Stemmer(language, 0).stemWord(fold(word))))


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return STOP_WORDS
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


@cache
def content_test(language: str) -> Callable[[str], bool]:
    """Return a test of whether a form is neither a stop word nor punctuation."""
    stop = stop_words(language)
    return is_content if language == "en" else lambda form: is_word(form) and form not in stop
