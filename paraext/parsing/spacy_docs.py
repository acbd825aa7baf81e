"""From spaCy's documents to the package's documents and parses."""

from typing import Any

from paraext.model.documents import Document, checked_text, make_document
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
    """With the sentences, tokens and parses that it has. `doc` may be a `Span`."""
    whole, text = doc[:].doc, checked_text(doc.text)
    language = None if whole.lang_ in ("", "xx") else whole.lang_
    if not whole.has_annotation("SENT_START"):
        return make_document(name, text, language)
    first, last = doc[:].start, doc[:].end
    spans = (whole[max(own.start, first) : min(own.end, last)] for own in doc.sents)
    rows = [words for span in spans if (words := [own for own in span if not own.is_space])]
    shift = doc[:].start_char if rows else 0
    offsets = [(row[0].idx - shift, row[-1].idx + len(row[-1]) - shift) for row in rows]
    tokens = {index: [own.text for own in row] for index, row in enumerate(rows)}
    universal = is_universal(doc)
    parses = [parse_of(row, universal) for row in rows] if is_parsed(whole) else None
    sentences = [text[start:end] for start, end in offsets]
    return Document(name, sentences, offsets, tokens, parses, language=language)


def is_parsed(doc: Any) -> bool:
    return bool(doc.has_annotation("DEP") and doc.has_annotation("POS"))


def is_universal(doc: Any) -> bool:
    return any(token.dep_ in UNIVERSAL for token in doc)


def parse_of(tokens: list[Any], universal: bool) -> Parse:
    """A word whose head is white space, or outside the sentence, hangs from the next above."""
    places = {token.i: index for index, token in enumerate(tokens)}
    heads = [next((places[up.i] for up in own.ancestors if up.i in places), -1) for own in tokens]
    named = [own.dep_ if head >= 0 else "root" for own, head in zip(tokens, heads, strict=True)]
    if universal:
        words = ((t.text, t.lemma_ or t.text, t.pos_, t.tag_, str(t.morph)) for t in tokens)
        return from_ud([Word(*own, h, n) for own, h, n in zip(words, heads, named, strict=True)])
    pos, tags = [token.pos_ for token in tokens], [token.tag_ for token in tokens]
    lemmas = [(token.lemma_ or token.text).lower() for token in tokens]
    return Parse(*_converted(heads, named, pos), pos, tags, lemmas)


def _converted(heads: list[int], named: list[str], pos: list[str]) -> tuple[list[int], list[str]]:
    """Convert the heads and relations of spaCy's English models."""
    relations, lifted = [RENAMED.get(name, name) for name in named], list(heads)
    for word, relation in enumerate(relations):
        if relation not in RELATIONS:
            relations[word] = "dep"
        elif relation == "iobj" and pos[word] == "ADP":
            relations[word] = "prep"
        elif relation in ("conj", "cc") and relations[heads[word]] == "conj":
            lifted[word] = lifted[heads[word]]
    return lifted, relations
