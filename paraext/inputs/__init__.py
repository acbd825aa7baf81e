"""Reading a corpus: from files and folders to a stream of groups."""

from paraext.inputs.store import Corpus, read_corpus

__all__ = ["Corpus", "read_corpus"]
