"""A word's lemma, by the longest of its endings that has a rule for its tag."""

from collections.abc import Mapping

from paraext.text.tokens import plain

# For each tag and ending, how many letters to cut and what to add. A space starts a whole word.
LemmaRules = Mapping[str, Mapping[str, tuple[int, str]]]
LONGEST_ENDING = 30


def lemma_of(rules: LemmaRules, word: str, tag: str) -> str:
    """Give the lemma in lower case.

    >>> rules = {"VBD": {"ed": (2, ""), "ied": (3, "y"), " went": (4, "go")}}
    >>> [lemma_of(rules, word, "VBD") for word in ("Walked", "tried", "went", "underwent")]
    ['walk', 'try', 'go', 'underwent']
    """
    form = plain(word).lower()
    edits = rules.get(tag, {})
    padded = f" {form}"[-LONGEST_ENDING:]
    for start in range(len(padded)):
        if edit := edits.get(padded[start:]):
            cut, added = edit
            return form[: len(form) - cut] + added or form
    return form
