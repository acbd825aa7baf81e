import json

import pytest

DOCUMENTS = {
    "007": ["=One ran.", "Two sat.", "Three ate."],
    "=b": ["One raced.", 'Two "rested",\nalone.', "Three dined."],
    "c": ["One fled.", "Four slept."],
}


@pytest.fixture
def make_run(tmp_path):
    """A run from pairs of (doc, sentence) or (doc, sentence, start, end), in every group."""

    def make(name, links, fragments=None, *, documents=DOCUMENTS, groups=("1-2",)):
        def side(doc, sentence, *span):
            text = documents[doc][sentence][slice(*span) if span else slice(None)]
            offsets = dict(zip(("start", "end"), span, strict=False))
            return {"doc": doc, "sentence": sentence, "text": text, **offsets}

        def pairs(given):
            return [
                {"a": side(*a), "b": side(*b), "score": 1 - rank / 100}
                for rank, (a, b) in enumerate(given)
            ]

        files = {
            "sentences": [side(doc, i) for doc, own in documents.items() for i in range(len(own))],
            "links": pairs(links),
            "fragments": pairs(fragments or []),
        }
        folder = tmp_path / name
        folder.mkdir()
        for kind, records in files.items():
            lines = [json.dumps({"group": g, **r}) + "\n" for g in groups for r in records]
            (folder / f"{kind}.jsonl").write_text("".join(lines))
        manifest = {
            "format_version": 1,
            "command": "align" if fragments is None else "extract",
            "counts": {kind: len(records) * len(groups) for kind, records in files.items()},
        }
        (folder / "run.json").write_text(json.dumps(manifest))
        return folder

    return make
