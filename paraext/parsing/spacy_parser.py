"""A spaCy pipeline as the parser, on the package's own tokens."""

import importlib.util
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from paraext.base.errors import InputError, ModelError
from paraext.model.sentences import Sentence
from paraext.parsing.spacy_docs import is_parsed, is_universal, parse_of
from paraext.text.tokens import plain
from paraext.trees import Parse

MODEL = "en_core_web_sm"
BATCH = 512  # Sentences whose documents, with their tensors, are held together.
_LOCK = threading.Lock()


class SpacyParser:
    """A spaCy pipeline as a parser.

    With `forgets`, the pipeline's vocabulary does not grow with the corpus. That would harm
    documents that a caller makes with the same pipeline meanwhile.
    """

    def __init__(self, nlp: Any, *, forgets: bool = False) -> None:
        self._nlp = nlp
        self._forgets = forgets
        meta = nlp.meta
        self.revision = f"{meta['lang']}_{meta['name']} {meta['version']}"

    def __call__(self, sentences: Sequence[Sentence]) -> list[Parse]:
        batches = (sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH))
        return [parse for batch in batches for parse in self._parse_batch(batch)]

    def _parse_batch(self, sentences: Sequence[Sentence]) -> list[Parse]:
        nlp = self._nlp
        with _LOCK, nlp.memory_zone() if self._forgets else nullcontext():
            docs = list(nlp.pipe(_doc_of(nlp.vocab, sentence) for sentence in sentences))
            if not all(map(is_parsed, filter(len, docs))):
                raise InputError("the spaCy pipeline that is to parse needs a tagger and a parser")
            universal = any(map(is_universal, docs))
            return [parse_of(list(doc), universal) for doc in docs]


def load_english_parser() -> SpacyParser:
    """Load spaCy's small English model."""
    if not (importlib.util.find_spec("spacy") and importlib.util.find_spec(MODEL)):
        raise ModelError(
            f"--parser spacy and --preset accurate need spaCy and its model {MODEL}: "
            f"pip install 'paraext[spacy]' && python -m spacy download {MODEL}; "
            "--preset accurate needs 'paraext[spacy,torch]', and --parser builtin neither"
        )
    import spacy

    return SpacyParser(spacy.load(MODEL, exclude=["ner", "senter"]), forgets=True)


def _doc_of(vocab: Any, sentence: Sentence) -> Any:
    """Make an unparsed spaCy document of a sentence's words."""
    from spacy.tokens import Doc

    words = [plain(word) or "_" for word in sentence.words]
    doc = Doc(vocab, words, [*sentence.spaced, False][1:])
    for index, (word, form) in enumerate(zip(words, sentence.forms, strict=True)):
        if form and form != word.lower():
            doc[index].norm_ = form
    return doc
