"""A caller's own spaCy: documents that it has made, and its pipeline as the parser."""

import threading
from collections.abc import Sequence
from typing import Any

from paraext.base.errors import InputError
from paraext.model.documents import Document, checked_text, make_document
from paraext.model.sentences import Sentence
from paraext.model.trees import Parse
from paraext.parsing.spacy_parser import converted, doc_of
from paraext.parsing.ud import Word, from_ud

# Relations that Universal Dependencies has, and spaCy's English models do not.
UNIVERSAL = frozenset(["obj", "obl", "cop", "flat", "fixed", "nsubj:pass", "nmod:poss"])
_USING = threading.Lock()


class OwnPipeline:
    def __init__(self, nlp: Any) -> None:
        self._nlp, meta = nlp, nlp.meta
        self.revision = f"{meta['lang']}_{meta['name']} {meta['version']}"

    def __call__(self, sentences: Sequence[Sentence]) -> list[Parse]:
        with _USING:
            docs = list(self._nlp.pipe(doc_of(self._nlp.vocab, own) for own in sentences))
        if not all(map(_is_parsed, filter(len, docs))):
            raise InputError("the spaCy pipeline that is to parse needs a tagger and a parser")
        universal = any(map(_is_universal, docs))
        return [_parse(list(doc), universal) for doc in docs]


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
    universal = _is_universal(doc)
    parses = [_parse(row, universal) for row in rows] if _is_parsed(whole) else None
    sentences = [text[start:end] for start, end in offsets]
    return Document(name, sentences, offsets, tokens, parses, language=language)


def _is_parsed(doc: Any) -> bool:
    return bool(doc.has_annotation("DEP") and doc.has_annotation("POS"))


def _is_universal(doc: Any) -> bool:
    return any(token.dep_ in UNIVERSAL for token in doc)


def _parse(tokens: list[Any], universal: bool) -> Parse:
    """A word whose head is white space, or outside the sentence, hangs from the next above."""
    places = {token.i: index for index, token in enumerate(tokens)}
    heads = [next((places[up.i] for up in own.ancestors if up.i in places), -1) for own in tokens]
    named = [own.dep_ if head >= 0 else "root" for own, head in zip(tokens, heads, strict=True)]
    if universal:
        words = ((t.text, t.lemma_ or t.text, t.pos_, t.tag_, str(t.morph)) for t in tokens)
        return from_ud([Word(*own, h, n) for own, h, n in zip(words, heads, named, strict=True)])
    rows = zip(tokens, named, strict=True)
    looked = [(t.pos_, name, t.tag_, (t.lemma_ or t.text).lower()) for t, name in rows]
    return converted(heads, looked)
