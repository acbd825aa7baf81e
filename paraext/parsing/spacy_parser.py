"""spaCy's English model, on the package's own tokens."""

import importlib.util
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from paraext.base.errors import ModelError
from paraext.base.process import is_own_process
from paraext.model.sentences import Sentence
from paraext.model.trees import RELATIONS, Parse
from paraext.parsing.spacy_look_ups import LOOK_UPS, Looked, LookUps
from paraext.text.tokens import plain

MODEL = "en_core_web_sm"
MISSING = f"spaCy's model {MODEL} is not installed; `python -m spacy download {MODEL}` gets it"
AT_ONCE = 512  # Sentences whose documents, with their tensors, are held together.
KEPT_WORDS = 50_000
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


def installed() -> bool:
    return importlib.util.find_spec(MODEL) is not None


def import_spacy() -> Any:
    """spaCy imports torch wherever that is installed, which takes seconds, and does not use it.

    A process of paraext's own hides it meanwhile. A caller's may want spaCy with torch later.
    """
    hide = is_own_process() and "torch" not in sys.modules
    if hide:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("spacy")
    finally:
        if hide:
            del sys.modules["torch"]


class SpacyParser:
    def __init__(self) -> None:
        if not installed():
            raise ModelError(MISSING)
        spacy = import_spacy()
        self._nlp = spacy.load(MODEL, exclude=["ner", "senter"])
        self._look_ups = LookUps(self._nlp)
        self._lock = threading.Lock()
        self.revision = f"{MODEL} {self._nlp.meta['version']}"

    def __call__(self, sentences: Sequence[Sentence]) -> list[Parse]:
        parts = (sentences[start : start + AT_ONCE] for start in range(0, len(sentences), AT_ONCE))
        return [parse for part in parts for parse in self._parsed(part)]

    def _parsed(self, sentences: Sequence[Sentence]) -> list[Parse]:
        with self._lock, self._zone():
            made = (doc_of(self._nlp.vocab, own) for own in sentences)
            docs = list(self._nlp.pipe(made, batch_size=32, disable=LOOK_UPS))
            return list(map(converted, map(_heads, docs), self._look_ups(docs)))

    def _zone(self) -> Any:
        """A memory zone keeps the vocabulary from growing with the corpus, once it is large."""
        return self._nlp.memory_zone() if len(self._nlp.vocab) > KEPT_WORDS else nullcontext()


def doc_of(vocab: Any, sentence: Sentence) -> Any:
    from spacy.tokens import Doc

    words = [plain(word) or "_" for word in sentence.words]
    doc = Doc(vocab, words, [*sentence.spaced, False][1:])
    for index, (word, form) in enumerate(zip(words, sentence.forms, strict=True)):
        if form and form != word.lower():
            doc[index].norm_ = form
    return doc


def _heads(doc: Any) -> list[int]:
    steps = doc.to_array("HEAD").astype("int64").tolist()
    return [word + step if step else -1 for word, step in enumerate(steps)]


def converted(heads: list[int], looked: list[Looked]) -> Parse:
    """From the relations of spaCy's English models."""
    pos, named, tags, lemmas = ([own[column] for own in looked] for column in range(4))
    relations = [RENAMED.get(name, name) for name in named]
    chained = list(heads)
    for word, relation in enumerate(relations):
        if relation not in RELATIONS:
            relations[word] = "dep"
        elif relation == "iobj" and pos[word] == "ADP":
            relations[word] = "prep"
        elif relation in ("conj", "cc") and relations[chained[word]] == "conj":
            heads[word] = heads[chained[word]]
    return Parse(heads, relations, pos, tags, lemmas)
