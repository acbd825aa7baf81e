"""Stanza's English dependency parser, on the package's own tokens."""

from collections.abc import Sequence
from typing import Any

from paraext.base.devices import CPU
from paraext.model.sentences import Sentence
from paraext.parsing.stanza_models import StanzaPipeline
from paraext.parsing.ud import Word, from_ud
from paraext.trees import Parse


class StanzaParser:
    """Stanza's tagger, lemmatiser and dependency parser as a parser."""

    def __init__(self, folder: str | None, device: str = CPU) -> None:
        self._pipeline = StanzaPipeline(["pos", "lemma", "depparse"], folder, device)
        self.revision = self._pipeline.revision

    def __call__(self, sentences: Sequence[Sentence]) -> list[Parse]:
        with_words = [sentence for sentence in sentences if sentence.words]
        trees = iter(self._pipeline(with_words).sentences if with_words else ())
        return [
            from_ud([_ud_word(word) for word in next(trees).words] if sentence.words else [])
            for sentence in sentences
        ]


def _ud_word(word: Any) -> Word:
    text, lemma, upos, xpos, feats, deprel = (
        column or "_"
        for column in (word.text, word.lemma, word.upos, word.xpos, word.feats, word.deprel)
    )
    return Word(text, lemma, upos, xpos, feats, word.head - 1, deprel)
