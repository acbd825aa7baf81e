"""A document as a record of a corpus file, which reads back as the same sentences."""

from paraext.files.reading import Record
from paraext.model.documents import Document


def corpus_record(group: str, document: Document) -> Record:
    sentences = [document.tokens.get(k, text) for k, text in enumerate(document.sentences)]
    known = {"language": document.language, "times": document.times}
    record = {"group": group, "doc": document.name, "sentences": sentences}
    return record | {key: value for key, value in known.items() if value}
