import numpy as np
import pytest

from paraext.model.documents import Document
from paraext.model.results import NO_ALIGNMENT, Alignment, Fragment, Result, Span
from tests.report.runs import write_run

DOCUMENTS = {
    "007": ["=One ran.", "Two sat.", "Three ate."],
    "=b": ["One raced.", 'Two "rested",\nalone.', "Three dined."],
    "c": ["One fled.", "Four slept."],
}


@pytest.fixture
def make_run(tmp_path):
    """A run from pairs of (doc, sentence) or (doc, sentence, start, end), in every group."""

    def make(name, links, fragments=None, *, documents=DOCUMENTS, groups=("1-2",)):
        places = [
            (doc, index) for doc, sentences in documents.items() for index in range(len(sentences))
        ]
        pairs = np.array([[places.index(side) for side in link] for link in links], np.int64)
        scores = 1 - np.arange(len(links)) / 100
        alignment = Alignment(NO_ALIGNMENT.rows, pairs.reshape(-1, 2), scores)

        def span(doc, sentence, start, end):
            return Span(doc, sentence, start, end, *[documents[doc][sentence][start:end]] * 2)

        def result(group):
            fragment_pairs = [
                Fragment(group, span(*a), span(*b), 1 - rank / 100, "NP")
                for rank, (a, b) in enumerate(fragments or [])
            ]
            return Result(
                group,
                [Document(*item) for item in documents.items()],
                fragment_pairs,
                [],
                alignment,
            )

        command = "align" if fragments is None else "extract"
        return write_run(tmp_path / name, map(result, groups), command)

    return make
