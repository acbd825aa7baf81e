"""A document as a record of a corpus file, which reads back as the same sentences."""

from paraext.files.reading import Record
from paraext.model.documents import Document


def corpus_record(group: str, document: Document) -> Record:
    """Make a document's record, with its tokens, language and times where it has them."""
    sentences = [document.tokens.get(k, text) for k, text in enumerate(document.sentences)]
    optional = {"language": document.language, "times": document.times}
    record = {"group": group, "doc": document.name, "sentences": sentences}
    return record | {key: value for key, value in optional.items() if value}
