"""From spaCy's documents to the package's documents and parses."""

from typing import Any

from paraext.model.documents import Document, check_text, make_document
from paraext.parsing.ud import Word, from_ud
from paraext.trees import RELATIONS, Parse

# Relations that Universal Dependencies has, and spaCy's English models do not.
UNIVERSAL = frozenset(["obj", "obl", "cop", "flat", "fixed", "nsubj:pass", "nmod:poss"])
RENAMED = {
    "ROOT": "root",
    "nsubjpass": "nsubj",
    "csubjpass": "csubj",
    "dobj": "obj",
    "dative": "iobj",
    "attr": "pred",
    "acomp": "pred",
    "oprd": "xcomp",
    "agent": "prep",
    "pcomp": "pobj",
    "auxpass": "aux",
    "predet": "det",
    "preconj": "advmod",
    "npadvmod": "advmod",
    "quantmod": "advmod",
    "nmod": "compound",
}


def document_of(name: str, doc: Any) -> Document:
    """Convert a spaCy `Doc` or `Span`, with whatever sentences, tokens and parses it has."""
    whole = doc[:].doc
    text = check_text(doc.text)
    language = None if whole.lang_ in ("", "xx") else whole.lang_
    if not whole.has_annotation("SENT_START"):
        return make_document(name, text, language)
    first, last = doc[:].start, doc[:].end
    spans = (whole[max(span.start, first) : min(span.end, last)] for span in doc.sents)
    rows = [[token for token in span if not token.is_space] for span in spans]
    rows = [row for row in rows if row]
    shift = doc[:].start_char if rows else 0
    offsets = [(row[0].idx - shift, row[-1].idx + len(row[-1]) - shift) for row in rows]
    tokens = {index: [token.text for token in row] for index, row in enumerate(rows)}
    universal = is_universal(doc)
    parses = [parse_of(row, universal) for row in rows] if is_parsed(whole) else None
    sentences = [text[start:end] for start, end in offsets]
    return Document(name, sentences, offsets, tokens, parses, language=language)


def is_parsed(doc: Any) -> bool:
    """Tell whether a spaCy document has both dependencies and parts of speech."""
    return bool(doc.has_annotation("DEP") and doc.has_annotation("POS"))


def is_universal(doc: Any) -> bool:
    """Tell whether a spaCy document's relations are those of Universal Dependencies."""
    return any(token.dep_ in UNIVERSAL for token in doc)


def parse_of(tokens: list[Any], universal: bool) -> Parse:
    """Convert the parse of one sentence's spaCy tokens.

    A word whose head is white space, or outside the sentence, hangs from the next above.
    """
    indices = {token.i: index for index, token in enumerate(tokens)}
    heads = [
        next((indices[above.i] for above in token.ancestors if above.i in indices), -1)
        for token in tokens
    ]
    labels = [
        token.dep_ if head >= 0 else "root" for token, head in zip(tokens, heads, strict=True)
    ]
    if universal:
        return from_ud([_ud_word(*columns) for columns in zip(tokens, heads, labels, strict=True)])
    pos = [token.pos_ for token in tokens]
    tags = [token.tag_ for token in tokens]
    lemmas = [(token.lemma_ or token.text).lower() for token in tokens]
    return Parse(*_convert_english(heads, labels, pos), pos, tags, lemmas)


def _ud_word(token: Any, head: int, label: str) -> Word:
    lemma = token.lemma_ or token.text
    return Word(token.text, lemma, token.pos_, token.tag_, str(token.morph), head, label)


def _convert_english(
    heads: list[int], labels: list[str], pos: list[str]
) -> tuple[list[int], list[str]]:
    """Convert the heads and relations of spaCy's English models."""
    relations = [RENAMED.get(label, label) for label in labels]
    new_heads = list(heads)
    for word, relation in enumerate(relations):
        if relation not in RELATIONS:
            relations[word] = "dep"
        elif relation == "iobj" and pos[word] == "ADP":
            relations[word] = "prep"
        elif relation in ("conj", "cc") and relations[heads[word]] == "conj":
            new_heads[word] = new_heads[heads[word]]
    return new_heads, relations
