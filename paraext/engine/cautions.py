"""What a user should hear about a group's documents, though the work goes on."""

import re
from collections.abc import Iterator

from paraext.engine.limits import MOST_WORDS
from paraext.engine.plan import Plan
from paraext.model.documents import Document
from paraext.model.results import Notice
from paraext.text.language import ONLY_ENGLISH
from paraext.text.tokens import tokenise

FILE_NAME = re.compile(r"[^\n]{1,200}\.[A-Za-z][A-Za-z0-9]{1,5}")
UNPUNCTUATED = "text without punctuation was cut into pieces by a guess; `paraext split` shows them"


def cautions(plan: Plan, documents: list[Document]) -> Iterator[Notice]:
    assert plan.matching
    if all(len(own.sentences) == 1 and FILE_NAME.fullmatch(own.sentences[0]) for own in documents):
        yield Notice(None, "the texts are names of files; from Python, pass a pathlib.Path for one")
    encoded, languages = documents[0].vectors is None, [own.spoken for own in documents]
    known = sorted(set(filter(None, languages)))
    if len(known) > 1 and encoded and not plan.matching.crosses_languages:
        said = f"its documents are in different languages ({', '.join(known)})"
        yield Notice(None, f"{said}; --preset bitext aligns translations")
    parts = plan.english_only(sentences=encoded)
    for document, language in zip(documents, languages, strict=True):
        if parts and language not in ("en", None):
            yield Notice(document.name, f"it {ONLY_ENGLISH.format(parts)}")
        if document.unpunctuated:
            yield Notice(document.name, UNPUNCTUATED)
        long = (text for text in document.sentences if len(text) > MOST_WORDS)
        if plan.cutting and any(len(tokenise(text)) > MOST_WORDS for text in long):
            yield Notice(document.name, f"sentences of over {MOST_WORDS} words give no fragments")
