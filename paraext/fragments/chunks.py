"""Base chunks, read off the parse, as a chunker would give them."""

from paraext.model.sentences import WordSpan
from paraext.trees import Parse

INSIDE = frozenset(["det", "poss", "case", "amod", "nummod", "compound", "aux", "neg", "prt"])


def chunk_heads(parse: Parse) -> list[int]:
    """Give each word the head of its noun group or verb group, and any other word itself."""
    heads = list(range(len(parse.heads)))
    for word in parse.top_down:
        head, relation = parse.heads[word], parse.relations[word]
        modifier = relation == "advmod" and word < head and parse.pos[head] in ("ADJ", "ADV")
        if head >= 0 and (relation in INSIDE or modifier):
            heads[word] = heads[head]
    return heads


def widen_to_chunks(heads: list[int], span: WordSpan) -> WordSpan:
    """Widen a span until it cuts no chunk (Regneri & Wang, section 5.2)."""
    start, end = span
    while 0 < start < end and heads[start - 1] == heads[start]:
        start -= 1
    while start < end < len(heads) and heads[end] == heads[end - 1]:
        end += 1
    return start, end
