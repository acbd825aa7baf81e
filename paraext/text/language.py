"""Telling whether the stages that know only English are given something else."""

from collections.abc import Sequence

import pycld2
import regex

SAMPLE, LONGEST = 30, 1_500  # Sentences and characters.
UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}]")
ONLY_ENGLISH = "does not look like English, and these know English only: {}"


def language_of(sentences: Sequence[str]) -> str | None:
    """The code of the language that the text opens in, if that can be told."""
    sample = " ".join(sentences[:SAMPLE])[:LONGEST]
    # The detector refuses control characters and unassigned ones.
    text = UNREADABLE.sub(" ", sample)
    reliable, _, ((_, code, *_), *_) = pycld2.detect(text, isPlainText=True)
    return code if reliable and code != "un" else None


def is_foreign(sentences: Sequence[str]) -> bool:
    """False for a text too short to tell."""
    return language_of(sentences) not in ("en", None)
