"""Telling whether the stages that know only English are given something else."""

from collections.abc import Sequence

TELLING = frozenset(
    "the and of to that it with for his her he she they you is was are were this but not at".split()  # noqa: SIM905
)
SAMPLE, ENOUGH, SHARE = 30, 40, 0.07  # English has about four times that share.
ONLY_ENGLISH = "does not look like English, and these know English only: {}"


def is_foreign(sentences: Sequence[str]) -> bool:
    """False for a text too short to tell."""
    text = " ".join(sentences[:SAMPLE]).lower()
    words = text.split()
    return max(len(words), len(text) / 6) >= ENOUGH and (
        sum(word in TELLING for word in words) < SHARE * len(words)
    )
