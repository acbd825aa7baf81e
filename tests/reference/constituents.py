"""The grammatical phrases of a sentence: each head with what it needs, and perhaps more."""

from collections.abc import Iterator
from typing import NamedTuple

from paraext.trees import Parse, span_mask

LONGEST, LONGEST_CLAUSE = 16, 24
CLAUSES = "S", "SBAR"
NEEDED = frozenset(["obj", "iobj", "pred", "xcomp", "ccomp", "pobj", "prt", "neg", "case", "nsubj"])
OF_A_NOUN = frozenset(["det", "poss", "amod", "nummod", "compound", "advmod", "neg"])
OF_A_VERB = frozenset(["aux", "neg", "advmod"])
INSIDE_A_NOUN_PHRASE = frozenset(["compound", "amod", "poss", "nummod", "det"])


class Phrase(NamedTuple):
    start: int
    end: int
    head: int
    kind: str


def phrases(parse: Parse) -> list[Phrase]:
    """List the phrases of a parse, from the lowest heads up."""
    firsts = [(mask & -mask).bit_length() - 1 for mask in parse.subtrees]
    ends: list[list[int]] = [[] for _ in parse.heads]
    result = []
    for head in reversed(parse.top_down):
        if parse.relations[head] == "punct":
            continue
        ends[head] = _ends(parse, head, ends)
        if parse.children[head]:
            result += [
                Phrase(start, end, head, kind)
                for start, kind in _starts(parse, head, firsts)
                for end in ends[head]
                if 2 <= end - start <= (LONGEST_CLAUSE if kind in CLAUSES else LONGEST)
                and _is_under(parse, head, start, end)
            ]
    return result


def _ends(parse: Parse, head: int, ends: list[list[int]]) -> list[int]:
    """List where a phrase may end: wherever its last needed dependent may, or any later one."""
    head_ends = [] if parse.relations[head] == "prep" else [head + 1]
    for child in parse.children[head]:
        if child > head and parse.relations[child] not in ("punct", "cc"):
            head_ends = ([] if _needed(parse, head, child) else head_ends) + ends[child]
    return [end for end in head_ends if end - head <= LONGEST_CLAUSE]


def _needed(parse: Parse, head: int, child: int) -> bool:
    """Tell whether a head is no phrase without this dependent.

    Beyond plain complements, that holds for "piece of", "depend on" and "is in".
    """
    if parse.relations[child] == "prep":
        return parse.lemmas[child] == "of" or (child == head + 1 and parse.pos[head] != "NOUN")
    return parse.relations[child] in NEEDED


def _starts(parse: Parse, head: int, firsts: list[int]) -> Iterator[tuple[int, str]]:
    """Yield where a head's phrases may start, each with its kind."""
    relation, pos = parse.relations[head], parse.pos[head]
    before = [c for c in parse.children[head] if c < head and parse.relations[c] != "punct"]

    def start_over(relations: frozenset[str]) -> int:
        start = head
        for child in reversed(before):
            if parse.relations[child] not in relations or parse.tags[child].startswith("W"):
                break
            start = firsts[child]
        return start

    if relation == "prep":
        yield head, "OF" if parse.lemmas[head] == "of" else "PP"
    elif relation in INSIDE_A_NOUN_PHRASE or relation == "aux":
        return
    elif pos in ("NOUN", "PROPN", "NUM") or parse.tags[head] in ("NN", "DT"):
        yield start_over(OF_A_NOUN), "NP"
    elif pos == "ADJ":
        yield start_over(OF_A_VERB), "ADJP"
    elif pos in ("VERB", "AUX"):
        yield from _verb_starts(parse, head, before, start_over(OF_A_VERB), firsts)


def _verb_starts(
    parse: Parse, head: int, before: list[int], verb_group: int, firsts: list[int]
) -> Iterator[tuple[int, str]]:
    """Yield the starts and kinds of a verb's phrases and clauses."""
    roles = {parse.relations[child] for child in before}
    infinitive = any(parse.tags[child] == "TO" for child in before)
    # A gap ("the car that he bought") makes any phrase without its filler incomplete.
    quoted = "ccomp" in roles and not parse.dependents(head, "obj", "pred", "xcomp")
    if roles & {"obj", "pred"} or quoted or _stranded(parse, head):
        return
    yield verb_group, "TO" if infinitive else "VP"
    if verb_group < head and "neg" not in roles and parse.tags[head] != "VBN":
        yield head, "VP"
    for child in before:
        if parse.relations[child] in ("nsubj", "csubj", "expl"):
            relative = parse.tags[firsts[child]].startswith("W")
            yield firsts[child], "SBAR" if relative else "S"
        elif parse.relations[child] == "mark" or parse.tags[child] == "WRB":
            yield firsts[child], "SBAR"


def _stranded(parse: Parse, head: int) -> bool:
    """Tell whether a verb has a gap, as in a bare relative clause or after a lone preposition."""
    if parse.relations[head] == "relcl":
        subjects = parse.dependents(head, "nsubj", "advmod")
        return not any(parse.tags[word].startswith("W") for word in subjects)
    return any(not parse.children[word] for word in parse.dependents(head, "prep"))


def _is_under(parse: Parse, head: int, start: int, end: int) -> bool:
    """Tell whether every word of the span belongs under the head."""
    return not span_mask(start, end) & ~(parse.subtrees[head] | parse.punctuation)
