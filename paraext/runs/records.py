"""A group's result as the lines that it adds to each file of a run."""

import json
from collections import Counter
from dataclasses import asdict
from typing import NamedTuple

from paraext.coref.replacements import Replacement
from paraext.files import Record, json_line
from paraext.results import Fragment, Result
from paraext.sentences import Sentence

FORMAT_VERSION = 1
MANIFEST = "run.json"
FILES = {name: f"{name}.jsonl" for name in ("sentences", "table", "links", "fragments")}
WORD_MODEL = "words.npz"

quote = json.JSONEncoder(ensure_ascii=False).encode


class Output(NamedTuple):
    """`lines` has the bytes for each of FILES."""

    lines: dict[str, bytes]
    counts: Counter[str]
    skipped: list[Record]


def serialise(result: Result) -> Output:
    # A sentence is in several links, so it is turned into JSON once and the lines are joined up.
    group, places, sentences = f'{{"group": {quote(result.group)}, ', [], []
    for document in result.documents:
        name = quote(document.name)
        for index, text in enumerate(document.sentences):
            places.append(f'"doc": {name}, "sentence": {index}, "text": {quote(text)}')
            span = ""
            if document.offsets:
                span = ', "start": {}, "end": {}'.format(*document.offsets[index])
            sentences.append(f"{group}{places[-1]}{span}}}\n")
    rows, pairs, scores = result._alignment
    names = quote([document.name for document in result.documents])
    lines = {
        "sentences": sentences,
        "table": [
            f'{group}"row": {index}, "docs": {names}, "sentences": {row}}}\n'
            for index, row in enumerate(rows.tolist())
        ],
        "links": [
            f'{group}"a": {{{places[a]}}}, "b": {{{places[b]}}}, "score": {score}}}\n'
            for (a, b), score in zip(pairs.tolist(), scores.tolist(), strict=True)
        ],
        "fragments": [fragment_line(fragment) for fragment in result.fragments],
    }
    counts = Counter(groups=1, documents=len(result.documents), sentences=len(sentences))
    counts.update(rows=len(rows), links=len(pairs), fragments=len(result.fragments))
    return Output(
        {name: "".join(own).encode() for name, own in lines.items()},
        counts,
        [{"group": result.group, **skipped._asdict()} for skipped in result.skipped],
    )


def fragment_line(fragment: Fragment) -> str:
    return json_line(asdict(fragment))


def replacement_line(group: str, doc: str, sentences: list[Sentence], found: Replacement) -> str:
    record: Record = {"group": group, "doc": doc}
    for role, (index, first, last) in found._asdict().items():
        start, end = sentences[index].offsets(first, last)
        text = sentences[index].text[start:end]
        record[role] = {"sentence": index, "start": start, "end": end, "text": text}
    return json_line(record)
